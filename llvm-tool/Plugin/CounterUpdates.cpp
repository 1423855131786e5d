//===- CounterUpdates.cpp - Finding the updates of profile counters -------===//

#include "Plugin/CounterUpdates.h"
#include "Runtime/CounterHooks.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;
using namespace llvm::pgo;

/// The mark of an update. Unlike metadata or the form of an address, a scope
/// survives whatever the optimizer does.
static SyncScope::ID counterScope(LLVMContext &Context) {
  return Context.getOrInsertSyncScopeID(COUNTER_ATTRIBUTE);
}

bool pgo::takeOverUpdates(Function &F) {
  const Module &M = *F.getParent();
  const GlobalVariable *Bias =
      M.getNamedGlobal(getInstrProfCounterBiasVarName());
  if (!Bias || Bias->use_empty() || !F.hasFnAttribute(COUNTER_ATTRIBUTE) ||
      !is_contained({Triple::x86_64, Triple::aarch64},
                    M.getTargetTriple().getArch()))
    return false;
  SmallVector<Instruction *, 1> Loads;
  for (Instruction &I : instructions(F))
    if (isa<LoadInst>(I) && I.getOperand(0) == Bias)
      Loads.push_back(&I);

  SetVector<Instruction *> Reached(llvm::from_range, Loads);
  for (size_t Next = 0; Next != Reached.size(); ++Next)
    for (User *U : Reached[Next]->users()) {
      auto *I = cast<Instruction>(U);
      // An update that cannot be found must keep its bias.
      if (I->mayReadOrWriteMemory() && !isa<AtomicRMWInst>(I))
        return false;
      Reached.insert(I);
    }
  for (Instruction *I : Reached)
    if (auto *Update = dyn_cast<AtomicRMWInst>(I))
      Update->setSyncScopeID(counterScope(F.getContext()));
  for (Instruction *Load : Loads) {
    Load->replaceAllUsesWith(Constant::getNullValue(Load->getType()));
    Load->eraseFromParent();
  }
  for (Instruction *I : drop_begin(Reached, Loads.size()))
    if (Value *Simpler = simplifyInstruction(I, M.getDataLayout())) {
      I->replaceAllUsesWith(Simpler);
      I->eraseFromParent();
    }
  return !Loads.empty();
}

AtomicRMWInst *pgo::asCounterUpdate(Instruction &I) {
  auto *Update = dyn_cast<AtomicRMWInst>(&I);
  return Update && Update->getSyncScopeID() == counterScope(I.getContext())
             ? Update
             : nullptr;
}

void pgo::createCounterUpdate(IRBuilderBase &Builder, Value *Counter,
                              Value *Step) {
  Builder.CreateAtomicRMW(AtomicRMWInst::Add, Counter, Step, Align(8),
                          AtomicOrdering::Monotonic,
                          counterScope(Builder.getContext()));
}

ColdBlocks::ColdBlocks(Function &F, FunctionAnalysisManager &FAM)
    : Summary(*F.getParent()),
      Frequencies(FAM.getResult<BlockFrequencyAnalysis>(F)) {}

bool ColdBlocks::contains(const BasicBlock &Block) const {
  // Unrolled recursion leaves wrong counts, and a small function has little
  // time to save.
  constexpr unsigned Small = 64;
  const Function &F = *Block.getParent();
  if (Summary.isFunctionEntryHot(&F) && hasNItemsOrLess(F, Small))
    return false;
  // The counts below this cutoff are a ten-thousandth of all.
  constexpr int Cutoff = 999900;
  if (std::optional<uint64_t> Count = Frequencies.getBlockProfileCount(&Block))
    return Summary.hasProfileSummary() &&
           !Summary.isHotCountNthPercentile(Cutoff, *Count);
  return Frequencies.getBlockFreq(&Block).getFrequency() <
         Frequencies.getEntryFreq().getFrequency() / 1024;
}

bool pgo::mayLeaveThread(const Instruction &I) {
  const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
  if (!Intrinsic)
    return isa<CallBase>(I);
  // This leaves out those that may become calls, and a coroutine's.
  return !Intrinsic->isAssumeLikeIntrinsic() &&
         !(Intrinsic->willReturn() && !isa<MemIntrinsic>(Intrinsic) &&
           (Intrinsic->onlyReadsMemory() ||
            Intrinsic->onlyAccessesInaccessibleMemOrArgMem()));
}
