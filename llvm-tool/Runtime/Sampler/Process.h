//===- Process.h - The sampler's life in a process ------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_PROCESS_H
#define LLVM_PGO_RUNTIME_SAMPLER_PROCESS_H

#include "Runtime/Sampler/Channel.h"

namespace llvm::pgo::sampler {

/// Null unless this process is being sampled.
extern Channel *TheChannel;

/// Differs from getpid() in the child of a vfork or a raw clone.
extern int ProcessID;

/// Starts the sampler on the first call, which another library's constructor
/// can make before ours has run. If not, the interposers must change nothing.
bool isSampling();

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_PROCESS_H
