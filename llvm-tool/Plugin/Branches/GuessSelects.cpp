//===- GuessSelects.cpp - Branches where waiting takes too long -----------===//
//
// A conditional move waits for its condition. In a search, the next condition
// waits for that move in turn. If it takes several loads to get there, as in a
// tree of strings, a branch is faster even though half the guesses are wrong:
// the right ones fetch the next node in the meantime.
//
// This stands in for the x86 back end's own conversion, which the flags turn
// off. That one knows no profile, and also branches where the wait is short.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Branches/Predictability.h"
#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::pgo;

static bool sharesCondition(const Instruction &I, const SelectInst &Select) {
  return isa<SelectInst>(I) && I.getOperand(0) == Select.getCondition();
}

/// Whether \p Select is one step in picking from more than two. The steps share
/// one wait, but each branch would have misses of its own.
static bool isChained(SelectInst &Select) {
  auto IsOtherStep = [&](const Value *V) {
    auto *Other = dyn_cast<SelectInst>(V);
    return Other && !sharesCondition(*Other, Select);
  };
  return IsOtherStep(Select.getTrueValue()) ||
         IsOtherStep(Select.getFalseValue()) ||
         any_of(Select.users(), IsOtherStep);
}

/// Makes a branch at \p First, and phis of it and of the selects after it that
/// have its condition.
static void makeBranch(SelectInst &First) {
  SmallVector<SelectInst *> Group;
  for (Instruction &I :
       make_range(First.getIterator(), First.getParent()->end()))
    if (sharesCondition(I, First))
      Group.push_back(cast<SelectInst>(&I));
  IRBuilder<> B(&First);
  // A select may be on poison, and a branch may not.
  Value *Condition = B.CreateFreeze(First.getCondition());
  BasicBlock *Head = First.getParent();
  Instruction *Then = SplitBlockAndInsertIfThen(
      Condition, &First, /*Unreachable=*/false, getBranchWeightMDNode(First));
  // This takes no code, and keeps SimplifyCFG from making a select again.
  B.SetInsertPoint(Then);
  B.CreateIntrinsic(Intrinsic::sideeffect, {});

  BasicBlock *Tail = First.getParent();
  for (SelectInst *Select : Group) {
    if (any_of(Select->operand_values(), [&](Value *V) {
          auto *I = dyn_cast<Instruction>(V);
          return I && I->getParent() == Tail;
        }))
      continue;
    B.SetInsertPoint(Tail->begin());
    PHINode *Phi = B.CreatePHI(Select->getType(), 2);
    Phi->addIncoming(Select->getTrueValue(), Then->getParent());
    Phi->addIncoming(Select->getFalseValue(), Head);
    Select->replaceAllUsesWith(Phi);
    Select->eraseFromParent();
  }
}

static StringRef guess(Instruction &I, FunctionAnalysisManager &FAM) {
  constexpr double MinSavedCycles = 4;
  auto *Select = dyn_cast<SelectInst>(&I);
  // A select of truth values stands for `and` or `or`.
  if (!Select || I.getType()->isIntegerTy(1) || I.getType()->isVectorTy() ||
      I.hasMetadata(LLVMContext::MD_unpredictable) || isChained(*Select))
    return "";
  Outcomes Worst = {outcomesOf(I, FAM).True, /*Randomness=*/1};
  auto IsChosen = [&](const Instruction &Other) {
    return sharesCondition(Other, *Select);
  };
  Delay Wait = delayOf(I, IsChosen, FAM);
  // Code that is meant to run in constant time chooses no addresses.
  if (!Wait.HasLoad || -cyclesSavedByWaiting(*I.getFunction(), Wait,
                                             Worst.missRate()) < MinSavedCycles)
    return "";
  makeBranch(*Select);
  return "select made a branch";
}

PreservedAnalyses pgo::guessSelects(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "guess-selects", guess);
}
