//===- Startup.h - The sampler's start and end in a process ---------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_STARTUP_H
#define LLVM_PGO_RUNTIME_SAMPLER_STARTUP_H

namespace llvm::pgo::sampler {

/// Starts the sampler on the first call, which another library's constructor
/// can make before ours has run. If not, the interposers must change nothing.
bool isSampling();

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_STARTUP_H
