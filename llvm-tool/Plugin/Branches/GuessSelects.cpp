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

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::pgo;

static bool sharesCondition(const Instruction &I, const SelectInst &Select) {
  return isa<SelectInst>(I) && I.getOperand(0) == Select.getCondition();
}

namespace {
/// The time from one choice of a loop to the condition of the next.
struct Delay {
  int64_t Cycles = 0;
  /// Whether the choice decides what is read from memory on the way.
  bool HasLoad = false;
  /// Whether that has been read since the round began.
  bool HasLoadInRound = false;

  bool operator<(const Delay &Other) const { return Cycles < Other.Cycles; }
};

/// Finds how long after the chosen values, in this round of a loop or an
/// earlier one, a value is ready.
class Feedback {
public:
  Feedback(const SelectInst &Select, const Loop *L,
           const TargetTransformInfo &TTI)
      : Select(Select), L(L), TTI(TTI) {}

  /// Nothing if \p V does not depend on them.
  std::optional<Delay> delayOf(const Value *V);

private:
  const SelectInst &Select;
  const Loop *L;
  const TargetTransformInfo &TTI;
  DenseMap<const Instruction *, std::optional<Delay>> Known;
};
} // namespace

std::optional<Delay> Feedback::delayOf(const Value *V) {
  constexpr unsigned MaxVisited = 256, CacheMissCycles = 16;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L || !L->contains(I))
    return std::nullopt;
  if (sharesCondition(*I, Select))
    return Delay();
  if (Known.size() == MaxVisited || !Known.try_emplace(I).second)
    return Known.lookup(I);
  std::optional<Delay> Longest;
  for (const Value *Operand : I->operands())
    Longest = std::max(Longest, delayOf(Operand));
  if (!Longest)
    return Longest;
  InstructionCost Latency =
      TTI.getInstructionCost(I, TargetTransformInfo::TCK_Latency);
  if (Latency.isValid() && !isa<PHINode>(I))
    Longest->Cycles += Latency.getValue();
  if (isa<PHINode>(I) && I->getParent() == L->getHeader())
    Longest->HasLoadInRound = false;
  if (I->mayReadFromMemory()) {
    // What a node only points to is seldom in the nearest cache.
    Longest->Cycles += Longest->HasLoadInRound ? CacheMissCycles : 0;
    Longest->HasLoad = Longest->HasLoadInRound = true;
  }
  return Known[I] = Longest;
}

/// The cycles that it saves to guess the condition of \p Select, and not to
/// \p Wait for it. A profile does not say whether the outcomes follow a
/// pattern, so they are taken to be random.
static double cyclesSavedByGuessing(const SelectInst &Select, Delay Wait) {
  constexpr double MissCycles = 18, SelectCycles = 1;
  uint64_t True, False;
  double MissRate = 0.5;
  if (extractBranchWeights(Select, True, False) && True + False)
    MissRate = double(std::min(True, False)) / double(True + False);
  // After a right guess the CPU works on the next condition at once. A wrong
  // one costs the wait, and a new start besides.
  double Waiting = double(Wait.Cycles) + SelectCycles;
  return Waiting - MissRate * (Waiting + MissCycles);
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
  if (!Select || !I.getModule()->getTargetTriple().isX86() ||
      I.getType()->isIntegerTy(1) || I.getType()->isVectorTy() ||
      I.hasMetadata(LLVMContext::MD_unpredictable) || isChained(*Select))
    return "";
  Function &F = *I.getFunction();
  Feedback Search(*Select,
                  FAM.getResult<LoopAnalysis>(F).getLoopFor(I.getParent()),
                  FAM.getResult<TargetIRAnalysis>(F));
  std::optional<Delay> Wait = Search.delayOf(Select->getCondition());
  // Code that is meant to run in constant time chooses no addresses.
  if (!Wait || !Wait->HasLoad ||
      cyclesSavedByGuessing(*Select, *Wait) < MinSavedCycles)
    return "";
  makeBranch(*Select);
  return "select made a branch";
}

PreservedAnalyses pgo::guessSelects(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "guess-selects", guess);
}
