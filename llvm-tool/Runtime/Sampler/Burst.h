//===- Burst.h - Runs the program in the code cache for a moment ----------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_BURST_H
#define LLVM_PGO_RUNTIME_SAMPLER_BURST_H

#include "Runtime/Sampler/SignalFrame.h"

namespace llvm::pgo::sampler {

/// Runs the bursts of a tick, whose handler has every signal blocked.
void onTick(SignalFrame Frame);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_BURST_H
