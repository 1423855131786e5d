//===- Process.h - The state of a sampled process -------------------------===//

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

/// Makes wantsSamples false for good. Only the first call returns true.
bool stopWantingSamples();

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_PROCESS_H
