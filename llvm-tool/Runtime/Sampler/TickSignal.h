//===- TickSignal.h - The signal that carries ticks -----------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_TICKSIGNAL_H
#define LLVM_PGO_RUNTIME_SAMPLER_TICKSIGNAL_H

#include "Runtime/Sampler/System.h"

namespace llvm::pgo::sampler {

/// Chooses the signal, given those that are \p Blocked, and has ticks handled.
bool installTickHandler(uint64_t Blocked);

/// Comes before the program blocks or handles any of \p Signals.
void releaseSignals(uint64_t Signals);

/// The system call rt_sigaction, as the program is to see it.
long exchangeAction(int Signal, const KernelAction *New, KernelAction *Old);

/// While one of these lives, an exec passes on the program's own disposition.
class InheritedTickSignal {
public:
  InheritedTickSignal();
  ~InheritedTickSignal();

private:
  KernelAction Before = {};
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_TICKSIGNAL_H
