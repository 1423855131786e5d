//===- Burst.h - Runs the program in the code cache for a moment ----------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_BURST_H
#define LLVM_PGO_RUNTIME_SAMPLER_BURST_H

#include "Runtime/Sampler/SignalFrame.h"

namespace llvm::pgo::sampler {

class Thread;

/// Runs the bursts of a tick, whose handler has every signal blocked.
void onTick(SignalFrame Frame);

/// Deals with one of the FaultSignals during a burst; the handler then only has
/// to return. False if the sampler's own code has raised it.
bool interruptBurst(Thread &Self, int Signal, SignalFrame Frame);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_BURST_H
