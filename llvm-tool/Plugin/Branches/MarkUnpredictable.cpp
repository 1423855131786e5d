//===- MarkUnpredictable.cpp - Branches that a CPU cannot guess -----------===//
//
// Marks the branches and selects at the given source positions !unpredictable.
// LLVM then prefers a conditional move for them, and does not turn it back into
// a branch. Analysis/BranchPrediction.h finds the positions.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static cl::list<std::string>
    Positions("llvm-pgo-unpredictable", cl::value_desc("base name:line:column"),
              cl::desc("A branch that the CPU fails to predict"));

static bool isNamed(const Value *V) {
  static const StringSet<> Names(from_range, Positions);
  const auto *I = dyn_cast<Instruction>(V);
  const DILocation *At = I ? I->getDebugLoc().get() : nullptr;
  return At && Names.contains(formatv("{0}:{1}:{2}",
                                      sys::path::filename(At->getFilename()),
                                      At->getLine(), At->getColumn())
                                  .str());
}

PreservedAnalyses pgo::markUnpredictable(Function &F,
                                         FunctionAnalysisManager &) {
  // Without counts yet, a different shape would make the profile look stale.
  if (Positions.empty() || !mayOptimize(F))
    return PreservedAnalyses::all();
  for (Instruction &I : instructions(F)) {
    auto *Branch = dyn_cast<BranchInst>(&I);
    if (!(Branch ? Branch->isConditional() : isa<SelectInst>(I)) ||
        I.hasMetadata(LLVMContext::MD_unpredictable))
      continue;
    // The jump in the machine code may have its condition's position.
    if (!isNamed(&I) && !isNamed(I.getOperand(0)))
      continue;
    I.setMetadata(LLVMContext::MD_unpredictable,
                  MDNode::get(F.getContext(), {}));
    F.getContext().diagnose(
        OptimizationRemark("mark-unpredictable", "Marked", &I)
        << "condition marked as unpredictable in " << ore::NV("Function", &F));
  }
  return PreservedAnalyses::all();
}
