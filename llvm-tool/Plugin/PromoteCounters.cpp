//===- PromoteCounters.cpp - Counting in registers in innermost loops -----===//
//
// An update in a loop keeps it from being vectorized, and may take longer than
// the rest of it. So a small loop counts in registers, and updates the counters
// when it ends. LLVM's own promotion would do that too, but a signal then loses
// the counts of the whole loop, however long it has run. Here the loop pauses
// every few thousand iterations:
//
//   resume:  counts = 0
//   header:  ...; ++counts; if (--budget) goto header
//   pause:   counters += counts; goto resume
//
// Where the trip count is known, the budget takes the place of the loop's own
// condition, which is then tested in the pause. The inner loop keeps its one
// exit, as the vectorizer needs.
//
// A loop with a call is left alone, as the call may never return or may return
// twice. So is one whose progress others can see, in a volatile or an atomic.
//
//===----------------------------------------------------------------------===//

#include "Plugin/CounterPasses.h"
#include "Plugin/CounterUpdates.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LICM.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

using namespace llvm;
using namespace llvm::pgo;

/// The most iterations whose counts a signal can lose.
static constexpr uint64_t Budget = 4096;
/// Each counter takes a register, and an update at each exit.
static constexpr size_t MaxCounters = 8, MaxExitUpdates = 12;

namespace {
/// All that is needed of the analyses, which the first change makes stale.
struct Promotion {
  BasicBlock *Preheader, *Header, *Latch;
  SmallVector<BasicBlock *> Exits;
  MapVector<Value *, SmallVector<AtomicRMWInst *, 1>> Updates;
  bool IsShort = false;
  /// How often the latch goes back, if it is the only exit and that is known.
  Value *Repeats = nullptr;
};
} // namespace

static bool collectUpdates(const Loop &L, Promotion &P) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      AtomicRMWInst *Update = asCounterUpdate(I);
      if (Update && Update->getOperation() == AtomicRMWInst::Add &&
          isa<Constant>(Update->getPointerOperand()))
        P.Updates[Update->getPointerOperand()].push_back(Update);
      else if (mayLeaveThread(I) || I.isVolatile() || I.isAtomic())
        return false;
    }
  L.getUniqueExitBlocks(P.Exits);
  return !P.Updates.empty() && P.Updates.size() <= MaxCounters &&
         P.Updates.size() * P.Exits.size() <= MaxExitUpdates;
}

/// A counter on the back edge has a block of its own, behind the exit. This
/// moves it ahead of the exit, and takes back the one count too many there.
static void foldCountingLatch(Promotion &P, const Loop &L) {
  BasicBlock *Exiting = P.Latch->getSinglePredecessor();
  AtomicRMWInst *Update = asCounterUpdate(P.Latch->front());
  if (!Update || !Exiting || L.getExitingBlock() != Exiting ||
      P.Latch->size() != 2 || P.Exits.size() != 1 ||
      !isa<Constant>(Update->getValOperand()) ||
      !isa<BranchInst>(Exiting->getTerminator()))
    return;
  Update->moveBefore(Exiting->getTerminator()->getIterator());
  IRBuilder<> Builder(P.Exits[0], P.Exits[0]->getFirstInsertionPt());
  createCounterUpdate(Builder, Update->getPointerOperand(),
                      Builder.CreateNeg(Update->getValOperand()));
  Instruction *Branch = Exiting->getTerminator();
  if (MDNode *ID = L.getLoopID())
    Branch->setMetadata(LLVMContext::MD_loop, ID);
  Branch->replaceSuccessorWith(P.Latch, P.Header);
  P.Header->replacePhiUsesWith(P.Latch, Exiting);
  P.Latch->getTerminator()->eraseFromParent();
  Builder.SetInsertPoint(std::exchange(P.Latch, Exiting));
  Builder.CreateUnreachable();
}

/// Wraps the loop in another, and returns the latch of that.
static BasicBlock *addPause(Promotion &P) {
  Function *F = P.Header->getParent();
  LLVMContext &Context = F->getContext();
  auto *Resume = BasicBlock::Create(Context, "count.resume", F, P.Header);
  auto *Pause =
      BasicBlock::Create(Context, "count.pause", F, P.Latch->getNextNode());
  BasicBlock *Outside = std::exchange(P.Preheader, Resume);
  Outside->getTerminator()->replaceSuccessorWith(P.Header, Resume);
  P.Header->replacePhiUsesWith(Outside, Resume);

  IRBuilder<> Builder(Context);
  auto AddPhi = [&](BasicBlock *Block, BasicBlock *From, Value *Start) {
    PHINode *Phi = PHINode::Create(Start->getType(), 2, "", Block->begin());
    Phi->addIncoming(Start, From);
    return Phi;
  };
  Instruction *Enter = BranchInst::Create(P.Header, Resume);
  for (PHINode &Phi : P.Header->phis()) {
    PHINode *Outer =
        AddPhi(Resume, Outside, Phi.getIncomingValueForBlock(Resume));
    Outer->addIncoming(Phi.getIncomingValueForBlock(P.Latch), Pause);
    Phi.setIncomingValueForBlock(Resume, Outer);
  }

  Instruction *Back = P.Latch->getTerminator();
  MDNode *ID = Back->getMetadata(LLVMContext::MD_loop);
  Value *Last = Builder.getInt64(Budget - 1);
  Builder.SetCurrentDebugLocation(Back->getDebugLoc());
  Builder.SetInsertPoint(Pause);
  if (P.Repeats) {
    PHINode *Left = AddPhi(Resume, Outside, P.Repeats);
    Left->addIncoming(Builder.CreateSub(Left, Builder.getInt64(Budget)), Pause);
    Builder.CreateCondBr(Builder.CreateICmpULE(Left, Last), P.Exits[0], Resume);
    P.Exits[0]->replacePhiUsesWith(P.Latch, Pause);
    P.Exits.clear();
    Last =
        IRBuilder<>(Enter).CreateBinaryIntrinsic(Intrinsic::umin, Left, Last);
    Back->eraseFromParent();
  } else {
    Builder.CreateBr(Resume);
    auto *Check = BasicBlock::Create(Context, "count.check", F, Pause);
    Back->replaceSuccessorWith(P.Header, Check);
    Back->setMetadata(LLVMContext::MD_loop, nullptr);
    P.Header->replacePhiUsesWith(P.Latch, Check);
    P.Latch = Check;
  }

  Builder.SetInsertPoint(P.Latch);
  PHINode *Done = AddPhi(P.Header, Resume, Builder.getInt64(0));
  Done->addIncoming(Builder.CreateNUWAdd(Done, Builder.getInt64(1)), P.Latch);
  Builder.CreateCondBr(Builder.CreateICmpEQ(Done, Last), Pause, P.Header)
      ->setMetadata(LLVMContext::MD_loop, ID);
  return Pause;
}

/// Counts in variables, which it adds to \p Variables.
static void promote(Promotion &P, SmallVectorImpl<AllocaInst *> &Variables) {
  if (!P.IsShort) {
    BasicBlock *Pause = addPause(P);
    P.Exits.push_back(Pause);
  }
  BasicBlock &Entry = P.Header->getParent()->getEntryBlock();
  for (auto &[Counter, Updates] : P.Updates) {
    IRBuilder<> Builder(&Entry, Entry.begin());
    Type *Int64 = Builder.getInt64Ty();
    AllocaInst *Count = Variables.emplace_back(Builder.CreateAlloca(Int64));
    Builder.SetInsertPoint(P.Preheader->getTerminator());
    Builder.CreateStore(Builder.getInt64(0), Count);
    for (AtomicRMWInst *Update : Updates) {
      Builder.SetInsertPoint(Update);
      Builder.CreateStore(Builder.CreateAdd(Builder.CreateLoad(Int64, Count),
                                            Update->getValOperand()),
                          Count);
      Update->eraseFromParent();
    }
    for (BasicBlock *Exit : P.Exits) {
      Builder.SetInsertPoint(Exit, Exit->getFirstInsertionPt());
      createCounterUpdate(Builder, Counter, Builder.CreateLoad(Int64, Count));
    }
  }
}

static void measure(Promotion &P, const Loop &L, ScalarEvolution &SE) {
  unsigned MostTrips = SE.getSmallConstantMaxTripCount(&L);
  P.IsShort = MostTrips && MostTrips <= Budget;
  const SCEV *Repeats = SE.getBackedgeTakenCount(&L);
  BasicBlock *Exiting = L.getExitingBlock();
  if (P.IsShort || isa<SCEVCouldNotCompute>(Repeats) ||
      SE.getTypeSizeInBits(Repeats->getType()) > 64 || !Exiting ||
      !isa<BranchInst>(Exiting->getTerminator()))
    return;
  Instruction *Before = P.Preheader->getTerminator();
  Type *Int64 = Type::getInt64Ty(Before->getContext());
  Repeats = SE.getNoopOrZeroExtend(Repeats, Int64);
  SCEVExpander Expander(SE, "count");
  if (Expander.isSafeToExpandAt(Repeats, Before))
    P.Repeats = Expander.expandCodeFor(Repeats, Int64, Before);
}

bool pgo::promoteCounters(Function &F, FunctionAnalysisManager &FAM) {
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  SmallVector<Loop *> Candidates = Loops.getLoopsInPreorder();
  erase_if(Candidates, [](const Loop *L) {
    Promotion P;
    return !L->isInnermost() || !collectUpdates(*L, P);
  });
  if (!Candidates.empty()) {
    ColdBlocks Cold(F, FAM);
    erase_if(Candidates,
             [&](const Loop *L) { return Cold.contains(*L->getHeader()); });
  }
  if (Candidates.empty())
    return false;
  auto &Tree = FAM.getResult<DominatorTreeAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  for (Loop *L : Candidates)
    simplifyLoop(L, &Tree, &Loops, &SE, nullptr, nullptr, false);
  for (Loop *L : Candidates)
    formLCSSA(*L, Tree, &Loops, &SE);

  SmallVector<std::pair<Loop *, Promotion>, 0> Promotions;
  for (Loop *L : Candidates) {
    Promotion P;
    P.Preheader = L->getLoopPreheader();
    P.Header = L->getHeader();
    P.Latch = L->getLoopLatch();
    if (!L->isLoopSimplifyForm() || !collectUpdates(*L, P) ||
        !isa<BranchInst>(P.Latch->getTerminator()) ||
        count(successors(P.Latch), P.Header) != 1)
      continue;
    measure(P, *L, SE);
    Promotions.emplace_back(L, std::move(P));
  }
  SmallVector<AllocaInst *> Variables;
  for (auto &[L, P] : Promotions) {
    BasicBlock *Exiting = L->getExitingBlock();
    foldCountingLatch(P, *L);
    if (P.Latch != Exiting)
      P.Repeats = nullptr;
    promote(P, Variables);
  }
  EliminateUnreachableBlocks(F);
  Tree.recalculate(F);
  PromoteMemToReg(Variables, Tree);

  // The updates were in the way of hoisting. And a count that equals the trip
  // count must be derived from it, or its width would halve the vectors.
  FAM.invalidate(F, PreservedAnalyses::none());
  FunctionPassManager Passes;
  Passes.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()),
                                                 /*UseMemorySSA=*/true));
  Passes.addPass(createFunctionToLoopPassAdaptor(IndVarSimplifyPass()));
  Passes.run(F, FAM);
  return true;
}
