//===- Results.cpp - What the profile tells of a call's result ------------===//

#include "Plugin/Library/Results.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::pgo;

BranchProbability pgo::chanceOf(const CallBase &Call, const Constant *Result) {
  for (const User *U : Call.users()) {
    const auto *Test = dyn_cast<ICmpInst>(U);
    if (!Test || !Test->isEquality() || Test->getOperand(1) != Result)
      continue;
    for (const User *Choice : Test->users()) {
      uint64_t Yes, No;
      if (!isa<BranchInst, SelectInst>(Choice) ||
          Choice->getOperand(0) != Test ||
          !extractBranchWeights(*cast<Instruction>(Choice), Yes, No) ||
          Yes + No == 0)
        continue;
      return BranchProbability::getBranchProbability(
          Test->isTrueWhenEqual() ? Yes : No, Yes + No);
    }
  }
  return {1, 2};
}
