//===- SortPartitions.cpp - Fewer wrong guesses in std::sort --------------===//
//
// libstdc++ partitions with two scans, each of which ends at a random element:
//
//   while (true) {
//     while (less(*first, *pivot)) ++first;
//     do --last; while (less(*pivot, *last));
//     if (!(first < last)) return first;
//     swap(*first++, *last);
//   }
//
// Here each scan first tests up to 63 elements with no branch, and keeps a mask
// of those at which it may end. It then starts at the next of those. The same
// elements are swapped, so equal ones end up in the same order.
//
// Only comparisons without effects are made ahead. The contract of std::sort
// allows them on any element of the range, so no other partition is changed.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// One of the two inner loops.
struct Scan {
  BasicBlock *Before = nullptr;
  /// Its pointer, whose block holds the first comparison of an element.
  PHINode *Cursor = nullptr;
  /// The outer loop's "first" or "last", at which the cursor starts.
  PHINode *Start = nullptr;
  /// In bytes, and negative for the scan from the end.
  int64_t Step = 0;
  /// The outcome of the first comparison that lets the scan go on at once.
  bool GoesOnIf = false;
};
} // namespace

/// Whether a branch to \p Target does no more than start the next iteration.
static bool goesOn(const BasicBlock &Target, const Loop &L) {
  return &Target == L.getHeader() ||
         (Target.getSingleSuccessor() == L.getHeader() && L.contains(&Target));
}

/// A comparison that mostly goes one way is guessed well enough.
static bool isBalanced(const BranchInst &Branch) {
  uint64_t Taken, Others;
  return extractBranchWeights(Branch, Taken, Others) &&
         std::min(Taken, Others) * 5 > Taken + Others;
}

static bool isCheapToRepeat(const BasicBlock &BB) {
  constexpr ptrdiff_t MaxInstructions = 24;
  return BB.sizeWithoutDebug() <= MaxInstructions &&
         all_of(BB.instructionsWithoutDebug(), [](const Instruction &I) {
           return !isa<CallBase>(I) || isSafeToSpeculativelyExecute(&I);
         });
}

static bool hasEffects(const BasicBlock *BB) {
  return any_of(BB->instructionsWithoutDebug(),
                std::mem_fn(&Instruction::mayHaveSideEffects));
}

/// Whether \p S reads the element that its next step passes over. Then the two
/// scans' starts are the very bounds of what neither has seen.
static bool readsNextElement(const Scan &S) {
  const BasicBlock &Header = *S.Cursor->getParent();
  SmallVector<int64_t> Offsets;
  for (const Instruction &I : Header)
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      if (auto Offset = Load->getPointerOperand()->getPointerOffsetFrom(
              S.Cursor, Header.getDataLayout()))
        Offsets.push_back(*Offset);
  return !Offsets.empty() && all_of(Offsets, [&](int64_t Offset) {
    return Offset >= std::min<int64_t>(S.Step, 0) &&
           Offset < std::max<int64_t>(S.Step, 0);
  });
}

static std::optional<Scan> matchScan(const Loop &L) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch();
  auto *Branch = dyn_cast<BranchInst>(Header->getTerminator());
  Scan S{L.getLoopPreheader()};
  if (!S.Before || !Latch || !hasSingleElement(Header->phis()) || !Branch ||
      !Branch->isConditional() || !isBalanced(*Branch) ||
      !isCheapToRepeat(*Header) || any_of(L.blocks(), hasEffects))
    return std::nullopt;
  S.GoesOnIf = goesOn(*Branch->getSuccessor(0), L);
  S.Cursor = &*Header->phis().begin();
  S.Start = dyn_cast<PHINode>(S.Cursor->getIncomingValueForBlock(S.Before));
  if (!S.Start || S.Start->getParent() != L.getParentLoop()->getHeader() ||
      !S.Cursor->getType()->isPointerTy() ||
      !goesOn(*Branch->getSuccessor(!S.GoesOnIf), L))
    return std::nullopt;
  S.Step = S.Cursor->getIncomingValueForBlock(Latch)
               ->getPointerOffsetFrom(S.Cursor, Header->getDataLayout())
               .value_or(0);
  return readsNextElement(S) ? std::optional(S) : std::nullopt;
}

/// How many steps of \p S lead from \p From to \p To.
static Value *stepsBetween(IRBuilder<> &B, const Scan &S, Value *From,
                           Value *To) {
  if (S.Step < 0)
    std::swap(From, To);
  Value *Bytes = B.CreateSub(B.CreatePtrToInt(To, B.getInt64Ty()),
                             B.CreatePtrToInt(From, B.getInt64Ty()));
  return B.CreateExactSDiv(Bytes, B.getInt64(std::abs(S.Step)));
}

static Value *afterSteps(IRBuilder<> &B, const Scan &S, Value *Steps) {
  return B.CreatePtrAdd(S.Start, B.CreateMul(Steps, B.getInt64(S.Step)));
}

/// Builds a copy of the first comparison, of the element at \p Cursor, and
/// returns whether the scan may end there.
static Value *mayEndAt(IRBuilder<> &B, const Scan &S, Value *Cursor) {
  ValueToValueMapTy Copies;
  Copies[S.Cursor] = Cursor;
  BasicBlock &Header = *S.Cursor->getParent();
  for (Instruction &I : drop_end(drop_begin(Header))) {
    if (I.isDebugOrPseudoInst())
      continue;
    Instruction *Copy = B.Insert(I.clone());
    RemapInstruction(Copy, Copies,
                     RF_NoModuleLevelChanges | RF_IgnoreMissingLocals);
    Copies[&I] = Copy;
  }
  Value *Outcome =
      MapValue(cast<BranchInst>(Header.getTerminator())->getCondition(), Copies,
               RF_NoModuleLevelChanges);
  return S.GoesOnIf ? B.CreateNot(Outcome) : Outcome;
}

/// Builds a loop in the current block that tests \p Count elements, and returns
/// their mask. One more bit, above theirs, says where the tests have ended.
static Value *testAhead(IRBuilder<> &B, const Scan &S, Value *Count,
                        BasicBlock *From, BasicBlock *To) {
  BasicBlock *Body = B.GetInsertBlock();
  PHINode *Left = B.CreatePHI(B.getInt64Ty(), 2);
  PHINode *Later = B.CreatePHI(B.getInt64Ty(), 2);
  Value *Index = B.CreateSub(Left, B.getInt64(1));
  Value *Bit =
      B.CreateZExt(mayEndAt(B, S, afterSteps(B, S, Index)), B.getInt64Ty());
  Value *Mask = B.CreateAdd(B.CreateShl(Later, 1), Bit);
  B.CreateCondBr(B.CreateIsNotNull(Index), Body, To,
                 MDBuilder(B.getContext()).createBranchWeights(30, 1));
  Left->addIncoming(Count, From);
  Left->addIncoming(Index, Body);
  Later->addIncoming(B.getInt64(1), From);
  Later->addIncoming(Mask, Body);
  return Mask;
}

/// Only the elements between the start of \p S and \p Limit, where the other
/// scan starts, have not been swapped. The mask counts for those alone.
static void skipAhead(const Scan &S, Value *Limit, const Loop &Outer,
                      BasicBlock *Entry, BasicBlock *Latch) {
  IRBuilder<> B(Outer.getHeader(), Outer.getHeader()->begin());
  PHINode *Known = B.CreatePHI(B.getInt64Ty(), 2, "ends");

  BasicBlock *Check = S.Before;
  BasicBlock *Skip = Check->splitBasicBlock(Check->getTerminator(), "skip");
  auto *Test =
      BasicBlock::Create(B.getContext(), "test", Skip->getParent(), Skip);
  Check->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Check);
  B.SetCurrentDebugLocation(
      S.Cursor->getParent()->getTerminator()->getDebugLoc());
  Value *Rest = stepsBetween(B, S, S.Start, Limit);
  // The scans meet about halfway.
  Value *Half = B.CreateLShr(B.CreateAdd(Rest, B.getInt64(1)), 1);
  Value *Count = B.CreateBinaryIntrinsic(Intrinsic::umin, Half, B.getInt64(63));
  B.CreateCondBr(
      B.CreateAnd(B.CreateIsNull(Known), B.CreateICmpSGT(Rest, B.getInt64(0))),
      Test, Skip, MDBuilder(B.getContext()).createBranchWeights(1, 15));
  B.SetInsertPoint(Test);
  Value *Tested = testAhead(B, S, Count, Check, Skip);

  B.SetInsertPoint(Skip, Skip->begin());
  PHINode *Mask = B.CreatePHI(B.getInt64Ty(), 2);
  Mask->addIncoming(Known, Check);
  Mask->addIncoming(Tested, Test);
  Value *Steps = B.CreateBinaryIntrinsic(
      Intrinsic::smin,
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Mask, B.getFalse()), Rest);
  S.Cursor->setIncomingValueForBlock(Skip, afterSteps(B, S, Steps));

  B.SetInsertPoint(Latch->getTerminator());
  Value *Gone =
      stepsBetween(B, S, S.Start, S.Start->getIncomingValueForBlock(Latch));
  Known->addIncoming(B.getInt64(0), Entry);
  Known->addIncoming(B.CreateSelect(B.CreateICmpULT(Gone, B.getInt64(64)),
                                    B.CreateLShr(Mask, Gone), B.getInt64(0)),
                     Latch);
}

static StringRef rewritePartition(Instruction &I,
                                  FunctionAnalysisManager &FAM) {
  Function &F = *I.getFunction();
  if (!I.isTerminator() || !F.getName().starts_with("_ZSt16__introsort_loop") ||
      F.getDataLayout().getPointerSizeInBits() != 64)
    return "";
  Loop *Outer = FAM.getResult<LoopAnalysis>(F).getLoopFor(I.getParent());
  if (!Outer || Outer->getLoopLatch() != I.getParent() ||
      !Outer->getLoopPreheader() || Outer->getSubLoops().size() != 2)
    return "";
  std::optional<Scan> One = matchScan(*Outer->getSubLoops()[0]);
  std::optional<Scan> Other = matchScan(*Outer->getSubLoops()[1]);
  if (!One || !Other || One->Step != -Other->Step)
    return "";
  BasicBlock *Entry = Outer->getLoopPreheader();
  skipAhead(*One, Other->Start, *Outer, Entry, I.getParent());
  skipAhead(*Other, One->Start, *Outer, Entry, I.getParent());
  return "elements compared ahead";
}

PreservedAnalyses pgo::speedUpPartitions(Module &M,
                                         ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "sort-partitions", rewritePartition);
}
