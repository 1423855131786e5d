//===- Children.h - The programs that a process starts --------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_CHILDREN_H
#define LLVM_PGO_RUNTIME_SAMPLER_CHILDREN_H

namespace llvm::pgo::sampler {

/// The system call execveat, or execve if \p Directory is AT_FDCWD and there
/// are no \p Flags.
long execute(int Directory, const char *Path, char *const *Arguments,
             char *const *Environment, int Flags);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_CHILDREN_H
