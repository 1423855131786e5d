//===- CodeChanges.h - Code that the program protects or unloads ----------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_CODECHANGES_H
#define LLVM_PGO_RUNTIME_SAMPLER_CODECHANGES_H

#include <cstdint>

namespace llvm::pgo::sampler {

/// Comes before the program changes the protection of memory. \p Key is -1 if
/// it has no protection key.
void beforeProtecting(uint64_t Begin, uint64_t Size, int Protection, int Key);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_CODECHANGES_H
