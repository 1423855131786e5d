//===- LoopCopy.cpp - A second copy of a loop, under a condition ----------===//

#include "Plugin/Values/LoopCopy.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::pgo;

Loop *pgo::copyLoopIf(Loop &L, Value *Condition, unsigned Percent,
                      ValueToValueMapTy &Map, LoopInfo &Loops,
                      DominatorTree &Tree) {
  BasicBlock *Guard = L.getLoopPreheader();
  BasicBlock *Preheader =
      SplitBlock(Guard, Guard->getTerminator(), &Tree, &Loops);
  SmallVector<BasicBlock *> Blocks, Exits;
  Loop *Copy = cloneLoopWithPreheader(Preheader, Guard, &L, Map, ".guessed",
                                      &Loops, &Tree, Blocks);
  remapInstructionsInBlocks(Blocks, Map);
  L.getUniqueExitBlocks(Exits);
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      for (unsigned I : seq(Phi.getNumIncomingValues())) {
        Value *Original = Phi.getIncomingValue(I),
              *Copied = Map.lookup(Original);
        Phi.addIncoming(Copied ? Copied : Original,
                        cast<BasicBlock>(Map[Phi.getIncomingBlock(I)]));
      }

  Instruction *Enter = Guard->getTerminator();
  IRBuilder<> Builder(Enter);
  // The original may not have depended on it on every path.
  Builder.CreateCondBr(Builder.CreateFreeze(Condition),
                       cast<BasicBlock>(Map[Preheader]), Preheader,
                       MDBuilder(Guard->getContext())
                           .createBranchWeights(Percent, 100 - Percent));
  Enter->eraseFromParent();
  return Copy;
}

/// What \p V comes to if \p Known is \p Is, or null if that is no constant.
static Constant *fold(Value *V, const Value *Known, Constant *Is,
                      unsigned Depth) {
  if (V == Known)
    return Is;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Depth ||
      !isa<BinaryOperator, CastInst, ICmpInst, MinMaxIntrinsic>(I) ||
      !I->getType()->isIntegerTy())
    return dyn_cast<Constant>(V);
  SmallVector<Constant *> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(fold(Operand, Known, Is, Depth - 1)))
      return nullptr;
  return ConstantFoldInstOperands(I, Operands, I->getDataLayout());
}

void pgo::propagateInto(Loop &L, Value *Known, Constant *Is) {
  constexpr unsigned MaxDepth = 4;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      for (Use &Operand : I.operands())
        if (Constant *Folded = fold(Operand, Known, Is, MaxDepth))
          Operand = Folded;
}

void pgo::setTripCount(Loop &L, unsigned Trips) {
  BasicBlock *Header = L.getHeader();
  auto *Back = cast<BranchInst>(L.getLoopLatch()->getTerminator());
  IRBuilder<> Builder(Header, Header->begin());
  PHINode *Done = Builder.CreatePHI(Builder.getInt32Ty(), 2, "trips");
  Builder.SetInsertPoint(Back);
  Value *Next = Builder.CreateNUWAdd(Done, Builder.getInt32(1));
  for (BasicBlock *From : predecessors(Header))
    Done->addIncoming(L.contains(From) ? Next : Builder.getInt32(0), From);
  Back->setCondition(Builder.CreateICmp(
      Back->getSuccessor(0) == Header ? CmpInst::ICMP_NE : CmpInst::ICMP_EQ,
      Next, Builder.getInt32(Trips)));
}
