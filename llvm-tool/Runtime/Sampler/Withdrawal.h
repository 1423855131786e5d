//===- Withdrawal.h - Giving up the bursts of a process -------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_WITHDRAWAL_H
#define LLVM_PGO_RUNTIME_SAMPLER_WITHDRAWAL_H

#include "Runtime/Sampler/Channel.h"

namespace llvm::pgo::sampler {

/// Whether the sampler's memory would count against a limit of this process.
bool hasMemoryLimit();

/// Ends the bursts of this process, gives their memory back, and has the
/// recorder keep its timer samples. Does nothing before the sampler starts.
void withdraw(Obstacle Cause);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_WITHDRAWAL_H
