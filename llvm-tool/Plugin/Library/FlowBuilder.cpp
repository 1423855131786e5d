//===- FlowBuilder.cpp - Building branches and loops ----------------------===//

#include "Plugin/Library/FlowBuilder.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::pgo;

BasicBlock *FlowBuilder::addBlock() {
  return BasicBlock::Create(Context, "fast", BB->getParent(),
                            BB->getNextNode());
}

void FlowBuilder::fork(Value *Condition, Odds Guess, BasicBlock *Else) {
  BasicBlock *Then = addBlock();
  CreateCondBr(
      Condition, Then, Else,
      MDBuilder(Context).createBranchWeights(Guess.For, Guess.Against));
  SetInsertPoint(Then);
}

void FlowBuilder::when(Value *Condition, Odds Guess,
                       function_ref<void()> Then) {
  BasicBlock *Else = addBlock();
  fork(Condition, Guess, Else);
  Then();
  SetInsertPoint(Else);
}

void FlowBuilder::onlyIf(Value *Condition, Odds Guess,
                         function_ref<void()> Then) {
  BasicBlock *After = addBlock();
  fork(Condition, Guess, After);
  Then();
  CreateBr(After);
  SetInsertPoint(After);
}

SmallVector<PHINode *> FlowBuilder::loop(ArrayRef<Value *> Initial) {
  BasicBlock *Before = BB, *Header = addBlock();
  CreateBr(Header);
  SetInsertPoint(Header);
  return map_to_vector(Initial, [&](Value *V) {
    PHINode *Variable = CreatePHI(V->getType(), 2);
    Variable->addIncoming(V, Before);
    return Variable;
  });
}

void FlowBuilder::repeat(ArrayRef<PHINode *> Variables,
                         ArrayRef<Value *> Next) {
  for (auto [Variable, V] : zip_equal(Variables, Next))
    Variable->addIncoming(V, BB);
  CreateBr(Variables.front()->getParent());
}

Constant *FlowBuilder::constant(Constant *Value, const Twine &Name) {
  auto *Holder =
      new GlobalVariable(module(), Value->getType(), /*isConstant=*/true,
                         GlobalValue::PrivateLinkage, Value, Name);
  Holder->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Holder;
}

FastPath::FastPath(Instruction &Call) : FlowBuilder(&Call) {
  BasicBlock *Head = Call.getParent();
  Slow = Head->splitBasicBlock(&Call, "slow");
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    BasicBlock *Next = Invoke->getNormalDest();
    Done = BasicBlock::Create(Context, "done", Slow->getParent(), Next);
    BranchInst::Create(Next, Done)->setDebugLoc(Call.getDebugLoc());
    Next->replacePhiUsesWith(Slow, Done);
    Invoke->setNormalDest(Done);
  } else {
    Done = Slow->splitBasicBlock(Call.getNextNode(), "done");
  }
  if (!Call.getType()->isVoidTy()) {
    Result = PHINode::Create(Call.getType(), 2, "", Done->begin());
    Call.replaceAllUsesWith(Result);
    Result->addIncoming(&Call, Slow);
  }
  Head->getTerminator()->eraseFromParent();
  SetInsertPoint(Head);
}

FastPath::~FastPath() {
  if (pred_empty(Slow))
    DeleteDeadBlock(Slow);
}

void FastPath::finish(Value *Returned) {
  if (Result)
    Result->addIncoming(Returned, BB);
  CreateBr(Done);
}

void FastPath::replaceToo(Instruction &Later, Value *Result) {
  PHINode *Either = PHINode::Create(Later.getType(), 2, "", Done->begin());
  // A copy is not among the instructions that are still to be rewritten.
  Instruction *Copy = Later.clone();
  Copy->insertBefore(Slow->getTerminator()->getIterator());
  Either->addIncoming(Copy, Slow);
  Either->addIncoming(Result, BB);
  Later.replaceAllUsesWith(Either);
  Later.eraseFromParent();
}
