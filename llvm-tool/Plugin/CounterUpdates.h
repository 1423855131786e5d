//===- CounterUpdates.h - Finding the updates of profile counters ---------===//
//
// Training builds ask LLVM for atomic updates, which are exact as they stand.
// The passes of this plug-in make them cheap, wherever it can be loaded.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_COUNTERUPDATES_H
#define LLVM_PGO_PLUGIN_COUNTERUPDATES_H

#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/IRBuilder.h"

namespace llvm::pgo {

/// Takes the bias out of the updates that LLVM has put in \p F, and marks them.
/// lowerCounters must follow. Returns whether there were any.
bool takeOverUpdates(Function &F);

/// Returns \p I if it is an update that has been taken over, or else null.
AtomicRMWInst *asCounterUpdate(Instruction &I);

void createCounterUpdate(IRBuilderBase &Builder, Value *Counter, Value *Step);

/// Whether \p I may fork, end the process, or come back on another thread.
bool mayLeaveThread(const Instruction &I);

/// Where counting is not worth the compiler's time: by the first profile if
/// there is one, and else on the way to an error.
class ColdBlocks {
public:
  ColdBlocks(Function &F, FunctionAnalysisManager &FAM);
  bool contains(const BasicBlock &Block) const;

private:
  ProfileSummaryInfo Summary;
  BlockFrequencyInfo &Frequencies;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_COUNTERUPDATES_H
