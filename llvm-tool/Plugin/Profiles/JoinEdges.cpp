//===- JoinEdges.cpp - Cleaning up after the second profile of mode cs ----===//
//
// To read a counter profile, LLVM splits each edge that had a counter. In a
// file without LTO it reads the second profile just ahead of our passes. Those
// would find empty blocks in the shapes that they look for, and cases of a
// switch that seem to go different ways.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"

using namespace llvm;
using namespace llvm::pgo;

PreservedAnalyses pgo::joinEdges(Module &M, ModuleAnalysisManager &MAM) {
  if (!M.getProfileSummary(/*IsCS=*/true))
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M) {
    if (!mayOptimize(F) || SimplifyCFGPass().run(F, FAM).areAllPreserved())
      continue;
    FAM.invalidate(F, PreservedAnalyses::none());
    M.getContext().diagnose(OptimizationRemark("join-edges", "Joined", &F)
                            << "split edges joined in "
                            << ore::NV("Function", &F));
  }
  return PreservedAnalyses::none();
}
