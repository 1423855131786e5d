//===- Predictability.h - How often a CPU guesses a condition wrong -------===//
//
// A profile says how often a condition holds, and not whether it does so in a
// pattern. That is judged from what the condition compares.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_BRANCHES_PREDICTABILITY_H
#define LLVM_PGO_PLUGIN_BRANCHES_PREDICTABILITY_H

#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

struct Outcomes {
  /// The share of executions in which the condition holds.
  double True = 0.5;
  /// From 0 if the outcomes follow a pattern, to 1 if they are independent.
  double Randomness = 0;

  double missRate() const { return Randomness * std::min(True, 1 - True); }
};

/// \p Choice is a conditional branch or a select. Without weights, its two ways
/// are taken to be equally likely.
Outcomes outcomesOf(Instruction &Choice, FunctionAnalysisManager &FAM);

/// The time from one choice of a loop to the condition of the next.
struct Delay {
  int64_t Cycles = 0;
  /// Whether the choice decides what is read from memory on the way.
  bool HasLoad = false;
  /// Whether that has been read since the round began.
  bool HasLoadInRound = false;

  bool operator<(const Delay &Other) const { return Cycles < Other.Cycles; }
};

/// \p IsChosen tells the values that \p Choice decides.
Delay delayOf(Instruction &Choice,
              function_ref<bool(const Instruction &)> IsChosen,
              FunctionAnalysisManager &FAM);

/// The cycles that it saves to wait for a condition in \p F, and not to guess
/// it wrong in the share \p MissRate of all runs. They are negative if guessing
/// is faster, and zero for a target other than x86.
double cyclesSavedByWaiting(const Function &F, Delay Wait, double MissRate);

/// Has LLVM keep \p Choice free of branches where it can.
void setUnpredictable(Instruction &Choice);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_BRANCHES_PREDICTABILITY_H
