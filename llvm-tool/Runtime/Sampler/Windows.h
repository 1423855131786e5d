//===- Windows.h - Turns a burst into samples -----------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_WINDOWS_H
#define LLVM_PGO_RUNTIME_SAMPLER_WINDOWS_H

#include "Runtime/Sampler/Log.h"
#include "Runtime/Sampler/Thread.h"
#include <ucontext.h>

namespace llvm::pgo::sampler {

struct Trace {
  const LogEntry *Begin, *End;
  /// Spent in the cache, which was entered this many times.
  uint64_t Cycles, Entries;
  /// Where the log was when the cache was last entered.
  const LogEntry *LastStay;
  /// It ended at something that has to run in place.
  bool WasCut;
};

/// Sends samples of \p Burst, which has just left the program with \p
/// Registers.
/// \p Weight is the time that it stands for; see UnitWeight.
void sendWindows(Thread &Self, const Trace &Burst, const greg_t *Registers,
                 uint64_t Weight);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_WINDOWS_H
