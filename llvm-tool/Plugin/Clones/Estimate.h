//===- Estimate.h - What a function would cost at a level -----------------===//

#ifndef LLVM_PGO_PLUGIN_CLONES_ESTIMATE_H
#define LLVM_PGO_PLUGIN_CLONES_ESTIMATE_H

#include "Plugin/Clones/Levels.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

/// The work that a clone of \p F for \p At would have done in training, once it
/// is vectorized. The unit is about one simple instruction.
double estimateWork(Function &F, Level At, FunctionAnalysisManager &FAM);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_CLONES_ESTIMATE_H
