//===- Safety.h - Which functions do the same on every CPU ----------------===//

#ifndef LLVM_PGO_PLUGIN_CLONES_SAFETY_H
#define LLVM_PGO_PLUGIN_CLONES_SAFETY_H

#include "Plugin/Clones/Levels.h"
#include "llvm/Analysis/TargetLibraryInfo.h"

namespace llvm::pgo {

/// The highest level at which a clone of \p F is sure to do what \p F does, bit
/// for bit. That is V1 for a function that must not be cloned.
Level highestSafeLevel(const Function &F, const TargetLibraryInfo &Library);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_CLONES_SAFETY_H
