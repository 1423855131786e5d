//===- Process.h - The sampler's life in a process ------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_PROCESS_H
#define LLVM_PGO_RUNTIME_SAMPLER_PROCESS_H

#include "Runtime/Sampler/Channel.h"

namespace llvm::pgo::sampler {

/// Null unless this process is being sampled.
extern Channel *TheChannel;

extern int ProcessID;

/// Set once the program has a seccomp filter of its own, which might kill it
/// for any of the sampler's system calls.
extern std::atomic<bool> Sandboxed;

/// False in the child of a vfork or of a raw clone, and in a sandbox.
bool isSampledProcess();

/// False once the recorder has ended, or the sampler has withdrawn.
bool wantsSamples();

/// Ends the bursts of this process, gives their memory back, and has the
/// recorder keep its timer samples.
void withdraw(Obstacle Cause);

/// Starts the sampler on the first call, which another library's constructor
/// can make before ours has run. If not, the interposers must change nothing.
bool isSampling();

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_PROCESS_H
