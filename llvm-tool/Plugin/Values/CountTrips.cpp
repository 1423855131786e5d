//===- CountTrips.cpp - Counting how long small loops run -----------------===//
//
// Clang's counters give only the mean of a loop's trip counts. Here each loop
// that VersionLoops.cpp might act on gets a counter for each small number of
// trips, and adds to one of them when it ends. They are ordinary counters to
// the runtime, and so are as exact and as repeatable as the others.
//
//===----------------------------------------------------------------------===//

#include "Plugin/CounterPasses.h"
#include "Plugin/CounterUpdates.h"
#include "Plugin/Values/LoopKeys.h"
#include "Runtime/CounterFile.h"
#include "Runtime/CounterHooks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::pgo;

/// Each is followed by the loop's key.
static constexpr StringLiteral CountersPrefix = "__llvm_pgo_trips.",
                               RecordPrefix = "__llvm_pgo_loop.";

/// Whether \p L counts, and is small and has no call. It may yet shrink, as
/// nothing has been hoisted out of it.
static bool isSmallLeaf(const Loop &L) {
  constexpr unsigned MaxSize = 96;
  unsigned Size = 0;
  bool Counts = false;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (++Size > MaxSize || mayLeaveThread(I) || I.isVolatile())
        return false;
      Counts |= asCounterUpdate(I) != nullptr;
    }
  return Counts;
}

/// Whether \p Exit compares an induction variable. The bound may be a load that
/// only the counters keep in the loop.
static bool testsInduction(const Instruction &Exit, const Loop &L,
                           ScalarEvolution &SE) {
  const auto *Test =
      isa<BranchInst>(Exit) ? dyn_cast<ICmpInst>(Exit.getOperand(0)) : nullptr;
  return Test && any_of(Test->operands(), [&](Value *Operand) {
           const auto *Induction =
               SE.isSCEVable(Operand->getType())
                   ? dyn_cast<SCEVAddRecExpr>(SE.getSCEV(Operand))
                   : nullptr;
           return Induction && Induction->getLoop() == &L;
         });
}

static bool isWorthCounting(const Loop &L, FunctionAnalysisManager &FAM) {
  BasicBlock *Exiting = L.getExitingBlock();
  if (!Exiting || !isSmallLeaf(L))
    return false;
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(*Exiting->getParent());
  return testsInduction(*Exiting->getTerminator(), L, SE) &&
         !isa<SCEVConstant>(SE.getBackedgeTakenCount(&L));
}

static GlobalVariable *countersOf(Function &F, uint64_t Key) {
  Module &M = *F.getParent();
  std::string Name = (CountersPrefix + Twine(Key)).str();
  auto *Type =
      ArrayType::get(Type::getInt64Ty(M.getContext()), CounterFileLoopCounters);
  return M.getOrInsertGlobal(Name, Type, [&] {
    // The copies of an inline function share theirs.
    auto *Counters =
        new GlobalVariable(M, Type, /*isConstant=*/false,
                           F.hasComdat() ? GlobalValue::LinkOnceODRLinkage
                                         : GlobalValue::PrivateLinkage,
                           Constant::getNullValue(Type), Name);
    if (F.hasComdat())
      Counters->setVisibility(GlobalValue::HiddenVisibility);
    Counters->setSection(getInstrProfSectionName(IPSK_cnts, Triple::ELF));
    Counters->setAlignment(Align(8));
    return Counters;
  });
}

static void addCounting(const Loop &L, GlobalVariable *Counters) {
  BasicBlock *Header = L.getHeader(), *Exit = L.getExitBlock();
  IRBuilder<> Builder(Header, Header->begin());
  PHINode *Repeats = Builder.CreatePHI(Builder.getInt64Ty(), 2, "repeats");
  Builder.SetInsertPoint(Header->getTerminator());
  Value *Next = Builder.CreateNUWAdd(Repeats, Builder.getInt64(1));
  for (BasicBlock *From : predecessors(Header))
    Repeats->addIncoming(L.contains(From) ? Next : Builder.getInt64(0), From);

  if (!Exit->getSinglePredecessor())
    Exit = SplitEdge(L.getExitingBlock(), Exit);
  Builder.SetInsertPoint(Exit, Exit->getFirstInsertionPt());
  Value *Index = Builder.CreateBinaryIntrinsic(
      Intrinsic::umin, Repeats, Builder.getInt64(CounterFileLoopCounters - 1));
  createCounterUpdate(
      Builder, Builder.CreateInBoundsGEP(Builder.getInt64Ty(), Counters, Index),
      Builder.getInt64(1));
}

bool pgo::countTrips(Function &F, FunctionAnalysisManager &FAM) {
  if (!F.hasFnAttribute(COUNTER_LOOPS_ATTRIBUTE))
    return false;
  if (!isIRPGOFlagSet(F.getParent())) {
    putLoopKeys(F, FAM);
    return false;
  }
  SmallVector<KeyedLoop> Loops = takeLoopKeys(F, FAM);
  erase_if(Loops, [&](KeyedLoop K) { return !isWorthCounting(*K.L, FAM); });
  for (const KeyedLoop &Keyed : Loops)
    addCounting(*Keyed.L, countersOf(F, Keyed.Key));
  return !Loops.empty();
}

/// Makes the record that LLVM would, for a function that has these counters.
static GlobalVariable *describe(GlobalVariable &Counters, uint64_t Key) {
  using ProfileData = RawInstrProf::ProfileData<uint64_t>;
  Module &M = *Counters.getParent();
  IntegerType *Word = Type::getInt64Ty(M.getContext());
  auto *Type = ArrayType::get(Word, sizeof(ProfileData) / sizeof(uint64_t));
  auto *Record = new GlobalVariable(M, Type, /*isConstant=*/false,
                                    GlobalValue::PrivateLinkage, nullptr,
                                    RecordPrefix + Twine(Key));
  SmallVector<Constant *> Words(Type->getNumElements(),
                                ConstantInt::get(Word, 0));
  auto At = [&](size_t Offset) -> Constant *& {
    return Words[Offset / sizeof(uint64_t)];
  };
  At(offsetof(ProfileData, NameRef)) = ConstantInt::get(Word, Key);
  At(offsetof(ProfileData, FuncHash)) =
      ConstantInt::get(Word, COUNTER_LOOP_HASH);
  At(offsetof(ProfileData, CounterPtr)) =
      ConstantExpr::getSub(ConstantExpr::getPtrToInt(&Counters, Word),
                           ConstantExpr::getPtrToInt(Record, Word));
  At(offsetof(ProfileData, NumCounters)) =
      ConstantInt::get(Word, CounterFileLoopCounters);
  Record->setInitializer(ConstantArray::get(Type, Words));
  Record->setSection(getInstrProfSectionName(IPSK_data, Triple::ELF));
  Record->setAlignment(Align(8));

  // A linker keeps or drops the two together.
  Comdat *Group = M.getOrInsertComdat(Counters.getName());
  if (Counters.hasLocalLinkage())
    Group->setSelectionKind(Comdat::NoDeduplicate);
  Counters.setComdat(Group);
  Record->setComdat(Group);
  return Record;
}

bool pgo::describeTripCounters(Module &M) {
  SmallVector<GlobalValue *> Records;
  for (GlobalVariable &Counters : M.globals()) {
    StringRef Name = Counters.getName();
    uint64_t Key;
    if (Name.consume_front(CountersPrefix) && to_integer(Name, Key) &&
        !Counters.hasComdat())
      Records.push_back(describe(Counters, Key));
  }
  if (Records.empty())
    return false;
  appendToCompilerUsed(M, Records);
  return true;
}
