//===- Predictability.cpp - How often a CPU guesses a condition wrong -----===//

#include "Plugin/Branches/Predictability.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::PatternMatch;

/// Whether \p V stays the same or counts, as \p L goes round.
static bool isRegular(Value *V, const Loop *L, ScalarEvolution &SE) {
  if (!L)
    return isa<Constant>(V);
  // A setting is read again and again if a store might change it.
  if (auto *Load = dyn_cast<LoadInst>(V))
    if (L->isLoopInvariant(Load->getPointerOperand()))
      return true;
  return L->isLoopInvariant(V) || (SE.isSCEVable(V->getType()) &&
                                   SE.getLoopDisposition(SE.getSCEV(V), L) !=
                                       ScalarEvolution::LoopVariant);
}

/// Whether \p V is the result of arithmetic, or the next element of an array,
/// and not a field or a result as it stands.
static bool isData(Value *V, const Loop *L, ScalarEvolution &SE) {
  Value *Whole;
  if (match(V, m_CombineOr(m_And(m_Value(Whole), m_Constant()),
                           m_Trunc(m_Value(Whole)))))
    V = Whole;
  if (auto *Load = dyn_cast<LoadInst>(V))
    return L && V->getType()->isIntegerTy() &&
           isRegular(Load->getPointerOperand(), L, SE);
  return isa<BinaryOperator>(V);
}

static double randomnessOf(Value *Condition, const Loop *L, ScalarEvolution &SE,
                           unsigned Depth = 3) {
  // Keys come in any order. Tags, flags and null pointers go with the path that
  // led to them, which a CPU remembers.
  constexpr double OfOrder = 0.9, OfBound = 0.6, OfMatch = 0.5, OfTag = 0.25;
  Value *A = Condition, *B = Condition;
  if (Depth && match(Condition, m_LogicalOp(m_Value(A), m_Value(B))))
    return std::max(randomnessOf(A, L, SE, Depth - 1),
                    randomnessOf(B, L, SE, Depth - 1));
  if (isRegular(Condition, L, SE))
    return 0;
  auto *Compare = dyn_cast<CmpInst>(Condition);
  if (!Compare)
    return isData(Condition, L, SE) ? OfMatch : OfTag;
  A = Compare->getOperand(0);
  B = Compare->getOperand(1);
  if (isRegular(A, L, SE) && isRegular(B, L, SE))
    return 0;
  if (Compare->isEquality())
    return !isa<Constant>(B) || isData(A, L, SE) ? OfMatch : OfTag;
  return isa<Constant>(B) ? OfBound : OfOrder;
}

Outcomes pgo::outcomesOf(Instruction &Choice, FunctionAnalysisManager &FAM) {
  uint64_t True, False;
  double Share = 0.5;
  if (extractBranchWeights(Choice, True, False) && True + False)
    Share = static_cast<double>(True) / static_cast<double>(True + False);
  if (Choice.hasMetadata(LLVMContext::MD_unpredictable))
    return {Share, 1};
  Function &F = *Choice.getFunction();
  return {Share, randomnessOf(Choice.getOperand(0),
                              FAM.getResult<LoopAnalysis>(F).getLoopFor(
                                  Choice.getParent()),
                              FAM.getResult<ScalarEvolutionAnalysis>(F))};
}

namespace {
/// Finds how long after the chosen values, in this round of a loop or an
/// earlier one, a value is ready.
class Feedback {
public:
  Feedback(const Loop *L, const TargetTransformInfo &TTI,
           function_ref<bool(const Instruction &)> IsChosen)
      : L(L), TTI(TTI), IsChosen(IsChosen) {}

  /// Nothing if \p V does not depend on them.
  std::optional<Delay> delayOf(const Value *V);

private:
  const Loop *L;
  const TargetTransformInfo &TTI;
  function_ref<bool(const Instruction &)> IsChosen;
  DenseMap<const Instruction *, std::optional<Delay>> Known;
};
} // namespace

std::optional<Delay> Feedback::delayOf(const Value *V) {
  constexpr unsigned MaxVisited = 256, CacheMissCycles = 16;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L || !L->contains(I))
    return std::nullopt;
  if (IsChosen(*I))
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

Delay pgo::delayOf(Instruction &Choice,
                   function_ref<bool(const Instruction &)> IsChosen,
                   FunctionAnalysisManager &FAM) {
  Function &F = *Choice.getFunction();
  const Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(Choice.getParent());
  return Feedback(L, FAM.getResult<TargetIRAnalysis>(F), IsChosen)
      .delayOf(Choice.getOperand(0))
      .value_or(Delay());
}

double pgo::cyclesSavedByWaiting(const Function &F, Delay Wait,
                                 double MissRate) {
  constexpr double MissCycles = 18, SelectCycles = 1;
  if (!F.getParent()->getTargetTriple().isX86())
    return 0;
  // After a right guess the CPU works on the next condition at once. A wrong
  // one costs the wait, and a new start besides.
  double Waiting = Wait.Cycles + SelectCycles;
  return MissRate * (Waiting + MissCycles) - Waiting;
}

void pgo::setUnpredictable(Instruction &Choice) {
  Choice.setMetadata(LLVMContext::MD_unpredictable,
                     MDNode::get(Choice.getContext(), {}));
}
