//===- UnreachedLoops.cpp - Loops that training never entered -------------===//
//
// In a function that ran, LLVM weighs such a loop as if it made one trip, and
// so leaves it scalar. Other input may run it for long. Without those weights
// it is vectorized as in the plain build, and the branch before it keeps it
// cold.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::pgo;

static bool forgetTrips(Function &F, FunctionAnalysisManager &FAM) {
  bool Changed = false;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    BasicBlock *Latch = L->getLoopLatch();
    if (!Latch || !L->isInnermost() ||
        !hasBranchWeightMD(*Latch->getTerminator()) ||
        FAM.getResult<BlockFrequencyAnalysis>(F).getBlockProfileCount(Latch) !=
            0U)
      continue;
    Latch->getTerminator()->setMetadata(LLVMContext::MD_prof, nullptr);
    F.getContext().diagnose(OptimizationRemark("unreached-loops", "Forgotten",
                                               Latch->getTerminator())
                            << "weights of an unreached loop dropped in "
                            << ore::NV("Function", &F));
    Changed = true;
  }
  return Changed;
}

PreservedAnalyses pgo::forgetUnreachedLoops(Module &M,
                                            ModuleAnalysisManager &MAM) {
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (mayOptimize(F))
      Changed |= forgetTrips(F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
