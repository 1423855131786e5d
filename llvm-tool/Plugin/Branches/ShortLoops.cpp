//===- ShortLoops.cpp - Vectors for loops that are short on average -------===//
//
// LLVM does not vectorize a loop whose mean trip count in the profile is under
// 16. One of 10 trips then takes twice as long as without a profile, and one
// that gets longer input takes up to ten times as long. So the vectorizer is
// told of a higher count. A loop of very few trips is faster as it is, and only
// its long runs go to a copy that is vectorized.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "Plugin/Values/LoopCopy.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::pgo;

/// The vectorizer's own limit, and a count that also repays its tests of
/// addresses.
static constexpr unsigned ShortTrips = 16, StatedTrips = 32;
/// The fewest trips for which vectors are faster than peeled iterations.
static constexpr unsigned VectorTrips = 8;

/// Whether \p Access is to one place, or to each element of an array in turn.
static bool isDense(Instruction &Access, const Loop &L, ScalarEvolution &SE) {
  const SCEV *Address = SE.getSCEV(getLoadStorePointerOperand(&Access));
  const auto *Walk = dyn_cast<SCEVAddRecExpr>(Address);
  if (!Walk || Walk->getLoop() != &L)
    return SE.isLoopInvariant(Address, &L);
  const SCEV *Step = Walk->getStepRecurrence(SE);
  return SE.getAbsExpr(Step, /*IsNSW=*/true) ==
         SE.getStoreSizeOfExpr(Step->getType(), getLoadStoreType(&Access));
}

/// Whether \p L only adds to \p Phi, or combines it in another way for which
/// the order does not matter. LLVM's own test needs a preheader.
static bool isReduction(PHINode &Phi, const Loop &L) {
  SmallSetVector<Instruction *, 8> Chain;
  Chain.insert(&Phi);
  for (size_t Next = 0; Next < Chain.size(); ++Next)
    for (User *U : Chain[Next]->users())
      if (auto *I = cast<Instruction>(U); L.contains(I))
        Chain.insert(I);
  return all_of(Chain, [](Instruction *I) {
    return I->isAssociative() || I->getOpcode() == Instruction::Sub ||
           isa<PHINode, SelectInst>(I);
  });
}

static bool suitsVectors(Instruction &I, Loop &L, ScalarEvolution &SE) {
  if (isa<LoadInst, StoreInst>(I))
    return isDense(I, L, SE);
  if (auto *Call = dyn_cast<CallBase>(&I))
    return isTriviallyVectorizable(Call->getIntrinsicID()) ||
           isa<AssumeInst, PseudoProbeInst, NoAliasScopeDeclInst>(Call);
  auto *Phi = dyn_cast<PHINode>(&I);
  if (!Phi || Phi->getParent() != L.getHeader())
    return !I.getType()->isVectorTy();
  return (SE.isSCEVable(I.getType()) && isa<SCEVAddRecExpr>(SE.getSCEV(Phi))) ||
         isReduction(*Phi, L);
}

static bool gainsFromVectors(Loop &L, FunctionAnalysisManager &FAM) {
  Function &F = *L.getHeader()->getParent();
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (BasicBlock *BB : L.blocks())
    if (BB->hasAddressTaken() ||
        !all_of(*BB, [&](Instruction &I) { return suitsVectors(I, L, SE); }))
      return false;
  return FAM.getResult<LoopAccessAnalysis>(F).getInfo(L).canVectorizeMemory();
}

/// The loop that \p I ends, if its trip count is short, may be long, and has
/// not been ruled on by a pragma or a pass.
static Loop *shortLoopAt(Instruction &I, FunctionAnalysisManager &FAM) {
  if (!isa<BranchInst>(I))
    return nullptr;
  Function &F = *I.getFunction();
  Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(I.getParent());
  if (!L || !L->isInnermost() || L->getLoopLatch() != I.getParent() ||
      L->getExitingBlock() != I.getParent() ||
      hasVectorizeTransformation(L) != TM_Unspecified ||
      hasUnrollTransformation(L) != TM_Unspecified ||
      getLoopEstimatedTripCount(L).value_or(ShortTrips) >= ShortTrips)
    return nullptr;
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  const SCEV *Repeats = SE.getBackedgeTakenCount(L);
  return !isa<SCEVCouldNotCompute>(Repeats) &&
                 SE.getUnsignedRangeMax(Repeats).uge(ShortTrips)
             ? L
             : nullptr;
}

static StringRef vectorize(Instruction &I, FunctionAnalysisManager &FAM) {
  // In percent. Other input may need the copy, so it must not look unused.
  constexpr unsigned LongRuns = 3;
  Loop *L = shortLoopAt(I, FAM);
  if (!L)
    return "";
  Function &F = *I.getFunction();
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  auto &Tree = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  if (!gainsFromVectors(*L, FAM))
    return "";
  if (getLoopEstimatedTripCount(L) >= VectorTrips - 1) {
    setLoopEstimatedTripCount(L, StatedTrips);
    return "short loop offered to the vectorizer";
  }

  const SCEV *Repeats = SE.getBackedgeTakenCount(L);
  SCEVExpander Expander(SE, "repeats");
  BasicBlock *Before = L->getLoopPredecessor();
  if (!Before || !isa<BranchInst>(Before->getTerminator()) ||
      !Expander.isSafeToExpandAt(Repeats, Before->getTerminator()))
    return "";
  if (!L->getLoopPreheader())
    InsertPreheaderForLoop(L, &Tree, &Loops, nullptr, /*PreserveLCSSA=*/false);
  IRBuilder<> B(L->getLoopPreheader()->getTerminator());
  Value *IsLong = B.CreateICmpUGE(
      Expander.expandCodeFor(Repeats, Repeats->getType(), B.GetInsertPoint()),
      ConstantInt::get(Repeats->getType(), VectorTrips - 1));
  Expander.clear();
  formDedicatedExitBlocks(L, &Tree, &Loops, nullptr, /*PreserveLCSSA=*/false);
  formLCSSA(*L, Tree, &Loops, &SE);
  ValueToValueMapTy Map;
  setLoopEstimatedTripCount(copyLoopIf(*L, IsLong, LongRuns, Map, Loops, Tree),
                            StatedTrips);
  return "long runs of a short loop offered to the vectorizer";
}

PreservedAnalyses pgo::vectorizeShortLoops(Module &M,
                                           ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "short-loops", vectorize);
}
