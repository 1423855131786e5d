//===- EarlyExits.cpp - Inlining a function's early exits -----------------===//
//
// A function that is too large to inline often returns at once: a destructor
// finds nothing to free, or a buffer has room. The paths from its entry to a
// return that change nothing are copied to its hot callers, with a call of the
// whole function where they leave off. That call starts from the top, which is
// harmless, so the function itself stays as it is. LLVM's partial inliner knows
// only a chain of conditions, and has to outline the rest.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Inlining.h"
#include "Plugin/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr size_t MaxInstructions = 60;
/// Of the calls, the share that must end early, and that must reach a block.
static constexpr double MinExitShare = 0.3, MinBlockShare = 0.02;

/// Whether the function's caller cannot tell how often \p I has run.
static bool isRepeatable(const Instruction &I) {
  if (const auto *Store = dyn_cast<StoreInst>(&I))
    return Store->isSimple() &&
           isa<AllocaInst>(getUnderlyingObject(Store->getPointerOperand()));
  if (const auto *Local = dyn_cast<AllocaInst>(&I))
    return Local->isStaticAlloca();
  if (const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I))
    return isCopyable(I) && (Intrinsic->isAssumeLikeIntrinsic() ||
                             isSafeToSpeculativelyExecute(Intrinsic));
  if (I.isTerminator())
    return isa<BranchInst, SwitchInst, ReturnInst>(I);
  return !isa<CallBase>(I) && !I.mayHaveSideEffects();
}

/// Blocks, each numbered higher than those that it leads to.
using ExitBlocks = DenseMap<BasicBlock *, unsigned>;

/// The blocks of the early exits, or none if those are too rare or too long.
static ExitBlocks findExits(Function &F, BranchProbabilityInfo &BPI) {
  // The share of calls that gets to each block by repeatable ones.
  DenseMap<BasicBlock *, double> Share = {{&F.getEntryBlock(), 1}};
  SmallVector<BasicBlock *> Reached;
  for (BasicBlock *BB : ReversePostOrderTraversal<Function *>(&F)) {
    double Own = Share.lookup(BB);
    if (Own < MinBlockShare || !all_of(*BB, isRepeatable))
      continue;
    Reached.push_back(BB);
    for (auto [Index, Next] : enumerate(successors(BB))) {
      BranchProbability P = BPI.getEdgeProbability(BB, Index);
      Share[Next] += Own * P.getNumerator() / P.getDenominator();
    }
  }

  ExitBlocks Exits;
  double Leaving = 0;
  size_t Size = 0;
  for (BasicBlock *BB : reverse(Reached)) {
    if (isa<ReturnInst>(BB->getTerminator()))
      Leaving += Share[BB];
    else if (none_of(successors(BB),
                     [&](BasicBlock *Next) { return Exits.contains(Next); }))
      continue;
    Exits.try_emplace(BB, Exits.size() + 1);
    Size += count_if(*BB, [](const Instruction &I) {
      return !isa<AllocaInst, PHINode, IntrinsicInst>(I);
    });
  }
  if (Leaving < MinExitShare || Size > MaxInstructions)
    Exits.clear();
  return Exits;
}

/// Erases the locals of \p Guard that only the rest of the function needs.
static void dropUnusedLocals(Function &Guard) {
  auto Sweep = [&] {
    bool Erased = false;
    for (BasicBlock *BB : post_order(&Guard))
      for (Instruction &I : make_early_inc_range(reverse(*BB)))
        if (isInstructionTriviallyDead(&I)) {
          salvageDebugInfo(I);
          I.eraseFromParent();
          Erased = true;
        }
    return Erased;
  };
  while (Sweep())
    ;
}

/// A copy of \p F that has only \p Exits, and otherwise calls \p F.
static Function *makeGuard(Function &F, const ExitBlocks &Exits) {
  ValueToValueMapTy Map;
  Function *Guard = CloneFunction(&F, Map);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "rest", Guard));
  if (DISubprogram *Scope = Guard->getSubprogram())
    B.SetCurrentDebugLocation(
        DILocation::get(F.getContext(), Scope->getScopeLine(), 0, Scope));
  CallInst *Whole =
      B.CreateCall(&F, SmallVector<Value *>(make_pointer_range(Guard->args())));
  Whole->setCallingConv(F.getCallingConv());
  Whole->setAttributes(F.getAttributes().removeFnAttributes(F.getContext()));
  // Mutual recursion may count on tail calls to run in bounded space.
  Whole->setTailCall();
  if (Whole->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Whole);

  for (BasicBlock &BB : F) {
    if (!Exits.contains(&BB))
      continue;
    auto *Copy = cast<BasicBlock>(Map[&BB]);
    for (auto [Index, Next] : enumerate(successors(&BB))) {
      // A loop is left to the function, or all its rounds might be repeated.
      if (Exits.contains(Next) && Exits.lookup(Next) < Exits.lookup(&BB))
        continue;
      cast<BasicBlock>(Map[Next])->removePredecessor(Copy, true);
      Copy->getTerminator()->setSuccessor(Index, B.GetInsertBlock());
    }
  }
  removeUnreachableBlocks(*Guard);
  dropUnusedLocals(*Guard);
  return Guard;
}

PreservedAnalyses pgo::inlineEarlyExits(Module &M, ModuleAnalysisManager &MAM) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  return forEachHotFunction(
      M, MAM, [&](Function &F, FunctionAnalysisManager &FAM) {
        // An argument that is passed by value is a copy that the exits would
        // need.
        if (F.isVarArg() ||
            any_of(F.args(),
                   std::mem_fn(&Argument::hasPassPointeeByValueCopyAttr)))
          return false;
        ExitBlocks Exits =
            findExits(F, FAM.getResult<BranchProbabilityAnalysis>(F));
        if (Exits.empty())
          return false;
        SmallVector<CallBase *> Calls = inlinableCalls(
            F, FAM, [&](uint64_t Count) { return PSI.isHotCount(Count); });
        if (Calls.empty())
          return false;
        Function *Guard = makeGuard(F, Exits);
        if (!hasSmallFrame(*Guard)) {
          Guard->eraseFromParent();
          return false;
        }
        inlineStandIn(Guard, Calls, FAM, "early-exits", "early exits of ");
        return true;
      });
}
