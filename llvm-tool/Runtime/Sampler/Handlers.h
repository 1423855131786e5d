//===- Handlers.h - The program's own signal handlers ---------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_HANDLERS_H
#define LLVM_PGO_RUNTIME_SAMPLER_HANDLERS_H

#include "Runtime/Sampler/System.h"

namespace llvm::pgo::sampler {

/// What an instruction in the cache can raise. Blocking these would make them
/// fatal.
constexpr int FaultSignals[] = {SIGILL, SIGBUS, SIGFPE, SIGSEGV};
constexpr uint64_t FaultMask = signalBit(SIGILL) | signalBit(SIGBUS) |
                               signalBit(SIGFPE) | signalBit(SIGSEGV);

/// Looks up now what a signal handler may call later.
void findSignalFunctions();

/// False if a handler that was installed by a raw system call would see the
/// cache's addresses after a fault.
bool faultsAreIntercepted();

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_HANDLERS_H
