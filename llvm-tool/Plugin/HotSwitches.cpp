//===- HotSwitches.cpp - Cheaper dispatch for hot switches ----------------===//
//
// A jump table costs an indirect jump, which is slower than a conditional one
// and harder to predict. If a few cases take most of the runs, they are tested
// first; LLVM does that for one case, and only above 66%. If one target takes
// most of them through several values, as with classes of characters, a bit
// mask tests for those. A large switch with neither, in a loop, is an
// interpreter's: it becomes a computed goto, which LLVM copies to the end of
// each case, so that each is predicted on its own.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/CycleAnalysis.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include <numeric>

using namespace llvm;
using namespace llvm::pgo;

/// How often each block is gone to.
using TargetWeights = MapVector<BasicBlock *, uint64_t>;

/// Cases that only choose a value can become a table of values, with no jump.
static size_t countWorking(const TargetWeights &Targets) {
  return count_if(Targets.keys(), [](const BasicBlock *BB) {
    return !BB->getSingleSuccessor() ||
           !BB->getFirstNonPHIOrDbg()->isTerminator();
  });
}

/// Goes to \p Target, a successor of \p Switch, in its place if \p Taken holds.
static void branchAhead(SwitchInst &Switch, Value *Taken, BasicBlock *Target,
                        ArrayRef<uint64_t> Weights) {
  BasicBlock *Test = Switch.getParent();
  BasicBlock *Next = Test->splitBasicBlock(&Switch, "unpeeled");
  Test->getTerminator()->eraseFromParent();
  BranchInst *Branch = BranchInst::Create(Target, Next, Taken, Test);
  Branch->setDebugLoc(Switch.getDebugLoc());
  setFittedBranchWeights(*Branch, Weights, /*IsExpected=*/false);
  for (PHINode &Phi : Target->phis())
    Phi.addIncoming(Phi.getIncomingValueForBlock(Next), Test);
}

/// \p Weights are by successor: the default's, and then each case's.
static bool peelCases(SwitchInst &Switch, MutableArrayRef<uint32_t> Weights,
                      const TargetWeights &Targets) {
  constexpr unsigned MaxPeeled = 4, MinPercentOfRest = 30;
  uint64_t Total = std::accumulate(Weights.begin(), Weights.end(), uint64_t());
  auto Hottest = to_vector(seq<unsigned>(1, Weights.size()));
  stable_sort(Hottest, [&](auto A, auto B) { return Weights[A] > Weights[B]; });
  uint64_t Rest = Total;
  SmallVector<std::pair<unsigned, uint64_t>> Peeled;
  for (unsigned Index : ArrayRef(Hottest).take_front(MaxPeeled)) {
    uint64_t Weight = Weights[Index];
    // To tell apart values that go the same way would be one more guess.
    if (Weight * 100 <= Rest * MinPercentOfRest ||
        Weight * 10 < Targets.lookup(Switch.getSuccessor(Index)) * 9)
      break;
    Peeled.emplace_back(Index, Rest -= Weight);
  }
  if (Peeled.empty() || Rest > Total / 2)
    return false;

  for (auto [Index, Others] : Peeled) {
    auto Case = SwitchInst::CaseIt::fromSuccessorIndex(&Switch, Index);
    IRBuilder<> B(&Switch);
    // SimplifyCFG would fold a test of the plain value back into the switch.
    // By now llvm.expect is only a copy that it cannot see through.
    Value *Tested =
        B.CreateIntrinsic(Intrinsic::expect, {Switch.getCondition()->getType()},
                          {Switch.getCondition(), Case->getCaseValue()});
    branchAhead(Switch, B.CreateICmpEQ(Tested, Case->getCaseValue()),
                Case->getCaseSuccessor(),
                {std::exchange(Weights[Index], 0), Others});
  }
  setBranchWeights(Switch, Weights, /*IsExpected=*/false);
  return true;
}

/// Tests first for a target that takes most of the runs. \p Jumps says whether
/// the switch would be a table of jumps, and not one of values.
static bool peelTarget(SwitchInst &Switch, MutableArrayRef<uint32_t> Weights,
                       const TargetWeights &Targets, bool Jumps) {
  constexpr uint64_t LastBit = 63, MinPercent = 70, MinPercentOfTable = 97;
  auto [Target, Weight] = *max_element(Targets, less_second());
  uint64_t Total = std::accumulate(Weights.begin(), Weights.end(), uint64_t());
  bool IsDefault = Target == Switch.getDefaultDest();
  if (Weight * 100 <= Total * MinPercent)
    return false;
  // A table of values is never mispredicted, but for its test for the default.
  uint64_t InTable = IsDefault ? Total : Total - Weights.front();
  if (!Jumps && Weight * 100 < InTable * MinPercentOfTable)
    return false;
  // The last bit stands for all greater values too.
  uint64_t Mask = IsDefault ? ~uint64_t() : 0;
  for (auto Case : Switch.cases()) {
    if ((Case.getCaseSuccessor() == Target) == IsDefault)
      continue;
    if (Case.getCaseValue()->uge(LastBit))
      return false;
    Mask ^= uint64_t(1) << Case.getCaseValue()->getZExtValue();
  }

  IRBuilder<> B(&Switch);
  Value *Bit = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateZExt(Switch.getCondition(), B.getInt64Ty()),
      B.getInt64(LastBit));
  branchAhead(Switch,
              B.CreateTrunc(B.CreateLShr(B.getInt64(Mask), Bit), B.getInt1Ty()),
              Target, {Weight, Total - Weight});
  for (auto [Next, Left] : zip_equal(successors(&Switch), Weights))
    if (Next == Target)
      Left = 0;
  setBranchWeights(Switch, Weights, /*IsExpected=*/false);
  return true;
}

/// Whether the next value to switch on depends on one that \p Switch chooses.
/// A table of values would then make each round wait for the loads of the last.
static bool feedsItself(SwitchInst &Switch) {
  constexpr size_t MaxVisited = 16;
  SmallPtrSet<BasicBlock *, 8> Sources(from_range, successors(&Switch));
  Sources.insert(Switch.getParent());
  SmallSetVector<Value *, MaxVisited> Inputs;
  Inputs.insert(Switch.getCondition());
  for (size_t Index = 0; Index < std::min(Inputs.size(), MaxVisited); ++Index) {
    auto *I = dyn_cast<Instruction>(Inputs[Index]);
    if (!I)
      continue;
    if (auto *Phi = dyn_cast<PHINode>(I))
      if (all_of(Phi->blocks(), [&](auto *BB) { return Sources.contains(BB); }))
        return true;
    Inputs.insert_range(I->operand_values());
  }
  return false;
}

/// Whether \p F has a defence that a jump to a label's address would weaken or
/// trip. Jump tables are either exempt from these, or avoided under them.
static bool guardsIndirectJumps(const Function &F) {
  auto *Tracking = mdconst::extract_or_null<ConstantInt>(
      F.getParent()->getModuleFlag("cf-protection-branch"));
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  return (Tracking && !Tracking->isZero()) ||
         F.getFnAttribute("no-jump-tables").getValueAsBool() ||
         F.hasFnAttribute(Attribute::SpeculativeLoadHardening) ||
         any_of(ArrayRef{"aarch64-jump-table-hardening",
                         "branch-target-enforcement", "ptrauth-indirect-gotos"},
                [&](StringRef Kind) { return F.hasFnAttribute(Kind); }) ||
         any_of(ArrayRef{"+retpoline", "+lvi-cfi"},
                [&](StringRef Name) { return Features.contains(Name); });
}

/// The table holds absolute addresses within this very copy of \p F. So the
/// linker must keep that copy, and no linker script may drop or move it.
static bool canHaveLabelTable(const Function &F) {
  return F.isStrongDefinitionForLinker() && !F.hasComdat() && !F.hasSection() &&
         F.getAddressSpace() == 0 && !guardsIndirectJumps(F);
}

static bool makeComputedGoto(SwitchInst &Switch, const TargetWeights &Targets,
                             FunctionAnalysisManager &FAM) {
  constexpr uint64_t MinTargets = 32, MaxEntries = 1024;
  Function &F = *Switch.getFunction();
  BasicBlock *Dispatch = Switch.getParent();
  uint64_t Last = 0;
  for (auto Case : Switch.cases())
    Last = std::max(Last, Case.getCaseValue()->getLimitedValue());
  if (countWorking(Targets) < MinTargets || Last >= MaxEntries ||
      !canHaveLabelTable(F))
    return false;
  if (!FAM.getResult<CycleAnalysis>(F).getCycle(Dispatch))
    return false;

  // One more entry takes all values that are out of range, with no branch.
  SmallVector<Constant *> Entries(Last + 2,
                                  BlockAddress::get(Switch.getDefaultDest()));
  for (auto Case : Switch.cases())
    Entries[Case.getCaseValue()->getZExtValue()] =
        BlockAddress::get(Case.getCaseSuccessor());
  IRBuilder<> B(&Switch);
  auto *Type = ArrayType::get(B.getPtrTy(), Entries.size());
  auto *Table = new GlobalVariable(
      *F.getParent(), Type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
      ConstantArray::get(Type, Entries), "dispatch");
  Value *Index = B.CreateBinaryIntrinsic(
      Intrinsic::umin, B.CreateZExt(Switch.getCondition(), B.getInt64Ty()),
      B.getInt64(Last + 1));
  IndirectBrInst *Goto = B.CreateIndirectBr(
      B.CreateLoad(B.getPtrTy(), B.CreateGEP(B.getPtrTy(), Table, Index)));
  for (BasicBlock *Target : Targets.keys())
    Goto->addDestination(Target);
  setFittedBranchWeights(*Goto, to_vector(Targets.values()),
                         /*IsExpected=*/false);

  // Cases that share a target now share one edge.
  SmallPtrSet<BasicBlock *, 32> Seen;
  for (BasicBlock *Target : successors(&Switch))
    if (!Seen.insert(Target).second)
      Target->removePredecessor(Dispatch, /*KeepOneInputPHIs=*/true);
  Switch.eraseFromParent();
  return true;
}

static StringRef lowerSwitch(Instruction &I, FunctionAnalysisManager &FAM) {
  // For fewer, LLVM tests ranges or bits and makes no jump table.
  constexpr unsigned MinTargets = 4;
  auto *Switch = dyn_cast<SwitchInst>(&I);
  SmallVector<uint32_t> Weights;
  if (!Switch || Switch->getCondition()->getType()->getIntegerBitWidth() > 64 ||
      !extractBranchWeights(I, Weights))
    return "";
  TargetWeights Targets;
  for (auto [Target, Weight] : zip_equal(successors(Switch), Weights))
    Targets[Target] += Weight;
  bool Jumps = countWorking(Targets) >= MinTargets;
  if (Jumps && peelCases(*Switch, Weights, Targets))
    return "hottest cases tested first";
  if ((Jumps || feedsItself(*Switch)) &&
      peelTarget(*Switch, Weights, Targets, Jumps))
    return "hottest target tested first";
  return makeComputedGoto(*Switch, Targets, FAM) ? "switch made a computed goto"
                                                 : "";
}

PreservedAnalyses pgo::lowerHotSwitches(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "hot-switches", lowerSwitch);
}
