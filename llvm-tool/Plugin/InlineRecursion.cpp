//===- InlineRecursion.cpp - Inlining hot recursive functions -------------===//
//
// LLVM's inliner never inlines a function that calls itself, however hot, so a
// parser, a tree walk or a backtracking search pays for a full call even where
// it returns at once. This inlines one level: into the calls that the profile
// shows to make most of the function's entries, whether from outside or from
// itself. The inliner has by now collapsed mutual recursion into direct
// recursion.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Inlining.h"
#include "Plugin/Passes.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr unsigned MaxInstructions = 1500;
/// A call must make one in this many of the entries, which bounds the copies.
static constexpr uint64_t MinShare = 10;

static bool isCandidate(Function &F) {
  return F.getInstructionCount() <= MaxInstructions &&
         any_of(directCallsOf(F),
                [&](CallBase *Call) { return Call->getCaller() == &F; }) &&
         hasSmallFrame(F) && all_of(instructions(F), isCopyable);
}

static bool inlineOneLevel(Function &F, FunctionAnalysisManager &FAM) {
  if (!isCandidate(F))
    return false;
  SmallVector<CallBase *> Calls = inlinableCalls(F, FAM, [&](uint64_t Count) {
    return Count > F.getEntryCount()->getCount() / MinShare;
  });
  if (Calls.empty())
    return false;
  // A copy stays as it is while F grows, and does not call itself.
  ValueToValueMapTy Map;
  inlineStandIn(CloneFunction(&F, Map), Calls, FAM, "inline-recursion",
                "one level of ");
  return true;
}

PreservedAnalyses pgo::inlineRecursion(Module &M, ModuleAnalysisManager &MAM) {
  return forEachHotFunction(M, MAM, inlineOneLevel);
}
