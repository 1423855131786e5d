//===- SignalFrame.h - What the kernel pushes for a handler ---------------===//
//
//   return address | ucontext_t | siginfo_t | padding | XSAVE area
//
// The XSAVE area is aligned to 64 bytes, and describes itself in the bytes that
// FXSAVE leaves to software.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_SIGNALFRAME_H
#define LLVM_PGO_RUNTIME_SAMPLER_SIGNALFRAME_H

#include "Runtime/Sampler/System.h"
#include <cstring>
#include <ucontext.h>

namespace llvm::pgo::sampler {

struct SignalFrame {
  siginfo_t *Info;
  ucontext_t *Context;

  greg_t *registers() const { return Context->uc_mcontext.gregs; }
  char *extendedState() const {
    return reinterpret_cast<char *>(Context->uc_mcontext.fpregs);
  }
  const _fpx_sw_bytes &extendedLayout() const {
    return *reinterpret_cast<_fpx_sw_bytes *>(extendedState() + 464);
  }
  /// The stack pointer on entry to the handler.
  char *begin() const { return reinterpret_cast<char *>(Context) - 8; }

  /// Copies the frame to a stack whose free part ends at \p Top.
  SignalFrame copyBelow(uint64_t Top) const {
    uint64_t Size = extendedLayout().extended_size;
    char *Extended = reinterpret_cast<char *>(alignDown(Top - Size, 64));
    std::ptrdiff_t Shift = Extended - extendedState();
    memcpy(begin() + Shift, begin(), extendedState() + Size - begin());
    SignalFrame Copy = {
        reinterpret_cast<siginfo_t *>(reinterpret_cast<char *>(Info) + Shift),
        reinterpret_cast<ucontext_t *>(begin() + 8 + Shift)};
    Copy.Context->uc_mcontext.fpregs = reinterpret_cast<fpregset_t>(Extended);
    return Copy;
  }
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_SIGNALFRAME_H
