//===- LoopProbes.cpp - Letting loops with pseudo probes be vectorized ----===//
//
// The vectorizer cannot flatten a branch that has a probe behind it, so mode
// csspgo would leave scalar what the plain build vectorizes. This drops such
// probes from hot loops that may be vectorized, once the profile has been read.
// A vector loop has no such branch to count, and the loader infers the count of
// a block whose probe a recording lacks.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "Plugin/Profiles/SampledFunctions.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

/// Returns none if the loop is one that stays scalar in any case.
static SmallVector<Instruction *> probesInTheWay(Loop &L, DominatorTree &DT) {
  SmallVector<Instruction *> Probes;
  BasicBlock *Latch = L.getLoopLatch();
  if (!L.isInnermost() || !Latch || L.getExitingBlock() != Latch)
    return {};
  for (BasicBlock *BB : L.blocks()) {
    for (Instruction &I : *BB) {
      if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
        return {};
      if (isa<PseudoProbeInst>(I) && !DT.dominates(BB, Latch))
        Probes.push_back(&I);
    }
  }
  return Probes;
}

static bool dropProbes(Function &F, ProfileSummaryInfo &PSI,
                       FunctionAnalysisManager &FAM) {
  if (!F.getParent()->getNamedMetadata(PseudoProbeDescMetadataName))
    return false;
  bool Changed = false;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    SmallVector<Instruction *> Probes =
        probesInTheWay(*L, FAM.getResult<DominatorTreeAnalysis>(F));
    if (Probes.empty() ||
        !PSI.isHotBlock(L->getHeader(),
                        &FAM.getResult<BlockFrequencyAnalysis>(F)) ||
        !FAM.getResult<ScalarEvolutionAnalysis>(F)
             .hasLoopInvariantBackedgeTakenCount(L))
      continue;
    F.getContext().diagnose(OptimizationRemark("loop-probes", "Dropped",
                                               L->getStartLoc(), L->getHeader())
                            << "probes dropped from a loop in "
                            << ore::NV("Function", &F));
    for (Instruction *Probe : Probes)
      Probe->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

PreservedAnalyses pgo::dropLoopProbes(Module &M, ModuleAnalysisManager &MAM) {
  return forEachSampledFunction(M, MAM, dropProbes);
}
