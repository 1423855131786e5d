//===- Flatten.cpp - Making one block of code that branches ---------------===//
//
// Each block gets a predicate, which holds if the block would have run, and
// each phi becomes selects. A load or a store selects its address by the
// predicate, so the program's memory sees exactly the accesses that it saw
// before. The others read a constant, or write to a spare word of the stack.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Branches/Flatten.h"
#include "Plugin/Branches/Predictability.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr uint64_t WordBytes = 8;

static bool canRedirect(const Instruction &Access) {
  Type *Accessed = getLoadStoreType(&Access);
  return !Access.isVolatile() && !Access.isAtomic() &&
         getLoadStoreAddressSpace(&Access) == 0 &&
         !getLoadStorePointerOperand(&Access)->isSwiftError() &&
         getLoadStoreAlignment(&Access) <= WordBytes &&
         (Accessed->isIntOrPtrTy() || Accessed->isFloatingPointTy()) &&
         Access.getDataLayout().getTypeStoreSize(Accessed) <= WordBytes;
}

bool pgo::canFlatten(const BasicBlock &BB) {
  return !BB.hasAddressTaken() && isa<BranchInst>(BB.getTerminator()) &&
         all_of(BB, [](const Instruction &I) {
           if (isa<LoadInst, StoreInst>(I))
             return canRedirect(I);
           return isa<PHINode, BranchInst, AssumeInst, PseudoProbeInst>(I) ||
                  (!I.mayReadOrWriteMemory() &&
                   isSafeToSpeculativelyExecute(&I));
         });
}

static Value *zeroWord(Module &M) {
  constexpr StringLiteral Name = "llvm_pgo.zero";
  Type *Word = Type::getIntNTy(M.getContext(), 8 * WordBytes);
  return M.getOrInsertGlobal(Name, Word, [&] {
    auto *Zero = new GlobalVariable(M, Word, /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage,
                                    Constant::getNullValue(Word), Name);
    Zero->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    Zero->setAlignment(Align(WordBytes));
    return Zero;
  });
}

/// SROA would turn a store to a select of a plain alloca into a branch again.
/// It cannot follow an address that is rounded at run time.
static Value *spareWord(Function &F) {
  constexpr StringLiteral Mark = "llvm_pgo.spare";
  for (Instruction &I : F.getEntryBlock())
    if (I.hasMetadata(Mark))
      return &I;
  IRBuilder<> B(&*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  B.SetCurrentDebugLocation({});
  AllocaInst *Words = B.CreateAlloca(B.getIntNTy(16 * WordBytes));
  Words->setAlignment(Align(WordBytes));
  Type *Index = F.getDataLayout().getIndexType(Words->getType());
  CallInst *Spare = B.CreateIntrinsic(
      Words->getType(), Intrinsic::ptrmask,
      {B.CreateInBoundsPtrAdd(Words, ConstantInt::get(Index, WordBytes)),
       ConstantInt::getSigned(Index, -2 * int64_t(WordBytes))});
  Spare->setMetadata(Mark, MDNode::get(F.getContext(), {}));
  return Spare;
}

namespace {
class Flattener {
public:
  explicit Flattener(BasicBlock &Head)
      : Head(Head),
        B(Head.getContext(), InstSimplifyFolder(Head.getDataLayout())) {
    B.SetInsertPoint(Head.getTerminator());
    Runs[&Head] = B.getTrue();
  }

  void absorb(BasicBlock &BB);
  void leave(ArrayRef<BasicBlock *> Exits, double ToFirst);

private:
  SmallVector<BasicBlock *> absorbedPredecessors(BasicBlock &BB) const;
  Value *takes(BasicBlock *From, BasicBlock *To);
  Value *reaches(BasicBlock &BB);
  Value *select(Value *Condition, Value *True, Value *False);
  Value *incomingValue(PHINode &Phi);

  BasicBlock &Head;
  IRBuilder<InstSimplifyFolder> B;
  MapVector<BasicBlock *, Value *> Runs;
};
} // namespace

SmallVector<BasicBlock *>
Flattener::absorbedPredecessors(BasicBlock &BB) const {
  return filter_to_vector(Runs.keys(), [&](BasicBlock *From) {
    return is_contained(successors(From), &BB);
  });
}

Value *Flattener::takes(BasicBlock *From, BasicBlock *To) {
  if (From->getUniqueSuccessor())
    return Runs.lookup(From);
  auto *Branch = cast<BranchInst>(From->getTerminator());
  Value *Condition = Branch->getCondition();
  // The condition of a block that would not have run may be poison.
  return B.CreateLogicalAnd(Runs.lookup(From), Branch->getSuccessor(0) == To
                                                   ? Condition
                                                   : B.CreateNot(Condition));
}

Value *Flattener::reaches(BasicBlock &BB) {
  Value *Any = B.getFalse();
  for (BasicBlock *From : absorbedPredecessors(BB))
    Any = B.CreateLogicalOr(Any, takes(From, &BB));
  return Any;
}

Value *Flattener::select(Value *Condition, Value *True, Value *False) {
  if (True == False)
    return True;
  SelectInst *Select = B.Insert(SelectInst::Create(Condition, True, False));
  setUnpredictable(*Select);
  return Select;
}

Value *Flattener::incomingValue(PHINode &Phi) {
  Value *Result = nullptr;
  for (BasicBlock *From : absorbedPredecessors(*Phi.getParent())) {
    Value *Incoming = Phi.getIncomingValueForBlock(From);
    Result = Result ? select(takes(From, Phi.getParent()), Incoming, Result)
                    : Incoming;
  }
  return Result;
}

void Flattener::absorb(BasicBlock &BB) {
  for (PHINode &Phi : make_early_inc_range(BB.phis())) {
    Phi.replaceAllUsesWith(incomingValue(Phi));
    Phi.eraseFromParent();
  }
  Value *Predicate = reaches(BB);
  Runs[&BB] = Predicate;

  SmallVector<std::pair<Instruction *, AAMDNodes>> Accesses;
  for (Instruction &I : make_early_inc_range(BB))
    if (isa<AssumeInst>(I))
      I.eraseFromParent();
    else if (isa<LoadInst, StoreInst>(I))
      Accesses.emplace_back(&I, I.getAAMetadata());
  if (MDNode *Properties =
          BB.getTerminator()->getMetadata(LLVMContext::MD_loop))
    Head.getTerminator()->setMetadata(LLVMContext::MD_loop, Properties);
  hoistAllInstructionsInto(&Head, Head.getTerminator(), &BB);

  for (auto &[Access, Aliasing] : Accesses) {
    IRBuilderBase::InsertPointGuard Guard(B);
    B.SetInsertPoint(Access);
    bool IsLoad = isa<LoadInst>(Access);
    Use &Address =
        Access->getOperandUse(IsLoad ? LoadInst::getPointerOperandIndex()
                                     : StoreInst::getPointerOperandIndex());
    Address = select(Predicate, Address,
                     IsLoad ? zeroWord(*Head.getModule())
                            : spareWord(*Head.getParent()));
    Access->setAAMetadata(Aliasing);
  }
}

void Flattener::leave(ArrayRef<BasicBlock *> Exits, double ToFirst) {
  // One phi may take the value of another, so all are read before any changes.
  SmallVector<std::pair<PHINode *, Value *>> Phis;
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      Phis.emplace_back(&Phi, incomingValue(Phi));
  for (auto [Phi, Incoming] : Phis) {
    for (unsigned Index : reverse(seq(Phi->getNumIncomingValues())))
      if (Runs.contains(Phi->getIncomingBlock(Index)))
        Phi->removeIncomingValue(Index, /*DeletePHIIfEmpty=*/false);
    Phi->addIncoming(Incoming, &Head);
  }

  constexpr uint32_t Total = 1 << 20;
  auto Weight = static_cast<uint32_t>(std::min(ToFirst, 1.0) * Total);
  Instruction *Old = Head.getTerminator();
  Instruction *New =
      Exits.size() == 1
          ? B.CreateBr(Exits[0])
          : B.CreateCondBr(reaches(*Exits[0]), Exits[0], Exits[1],
                           MDBuilder(B.getContext())
                               .createBranchWeights(Weight, Total - Weight));
  // The back end would otherwise branch on each part of the condition.
  if (Exits.size() > 1)
    setUnpredictable(*New);
  New->copyMetadata(*Old, LLVMContext::MD_loop);
  Old->eraseFromParent();
}

void pgo::flatten(ArrayRef<BasicBlock *> Blocks, ArrayRef<BasicBlock *> Exits,
                  double ToFirst) {
  Flattener Flat(*Blocks.front());
  for (BasicBlock *BB : Blocks.drop_front())
    Flat.absorb(*BB);
  Flat.leave(Exits, ToFirst);
  for (BasicBlock *BB : Blocks.drop_front())
    BB->eraseFromParent();
}
