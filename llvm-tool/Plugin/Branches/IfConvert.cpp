//===- IfConvert.cpp - Computing both ways of a branch --------------------===//
//
// LLVM replaces a branch by selects only if its two ways hold a few cheap
// instructions, no load and no store, and meet again at once. A branch that the
// CPU often guesses wrong is worth more. This grows a region from such a
// branch, likeliest block first, and flattens as much of it as saves the most
// time. The region may keep one branch, as a search does for the key that it
// finds.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Branches/Flatten.h"
#include "Plugin/Branches/Predictability.h"
#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopAccessAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr double MinMissRate = 0.1, InstructionsPerCycle = 3;
/// The miss rate is an estimate, so a close call is left as it is.
static constexpr double MinSavedCycles = 1.5;
static constexpr double Never = std::numeric_limits<double>::infinity();
static constexpr size_t MaxBlocks = 8;

namespace {
/// Blocks that are entered through the first alone. Shares and costs are for
/// one run of that block.
class Region {
public:
  Region(BasicBlock &Head, FunctionAnalysisManager &FAM)
      : FAM(&FAM), TTI(&FAM.getResult<TargetIRAnalysis>(*Head.getParent())),
        LI(&FAM.getResult<LoopAnalysis>(*Head.getParent())) {
    add(Head, 1);
  }

  /// Takes in one more block, if there is one to take.
  bool grow();
  double savedCycles() const;
  void flatten() const;

private:
  bool contains(const BasicBlock *BB) const { return is_contained(Blocks, BB); }
  bool canAdd(BasicBlock &BB) const;
  bool mayBeMasked(BasicBlock &BB) const;
  unsigned selectsFor(const PHINode &Phi) const;
  double costOfPhis(BasicBlock &BB) const;
  void add(BasicBlock &BB, double Share);

  FunctionAnalysisManager *FAM;
  const TargetTransformInfo *TTI;
  const LoopInfo *LI;
  SmallVector<BasicBlock *, MaxBlocks> Blocks;
  SmallMapVector<BasicBlock *, double, 4> Exits;
  double Misses = 0, Randomness = 0, AddedInstructions = 0;
};
} // namespace

/// Whether \p BB has an access that the vectorizer might make under a mask. It
/// could not with an address that is selected.
bool Region::mayBeMasked(BasicBlock &BB) const {
  Loop *L = LI->getLoopFor(&BB);
  return L && any_of(BB, IsaPred<LoadInst, StoreInst>) &&
         FAM->getResult<LoopAccessAnalysis>(*BB.getParent())
             .getInfo(*L)
             .canVectorizeMemory();
}

bool Region::canAdd(BasicBlock &BB) const {
  return !contains(&BB) && LI->getLoopFor(&BB) == LI->getLoopFor(Blocks[0]) &&
         all_of(predecessors(&BB),
                [&](BasicBlock *P) { return contains(P); }) &&
         canFlatten(BB) && !mayBeMasked(BB);
}

unsigned Region::selectsFor(const PHINode &Phi) const {
  SmallPtrSet<Value *, 4> Values;
  for (auto [From, Incoming] : zip_equal(Phi.blocks(), Phi.incoming_values()))
    if (contains(From))
      Values.insert(Incoming);
  return Values.empty() ? 0 : Values.size() - 1;
}

/// There is no conditional move for anything but an integer register.
double Region::costOfPhis(BasicBlock &BB) const {
  double Cost = 0;
  for (PHINode &Phi : BB.phis())
    if (unsigned Count = selectsFor(Phi))
      Cost += Phi.getType()->isIntOrPtrTy() ? Count : Never;
  return Cost;
}

void Region::add(BasicBlock &BB, double Share) {
  if (!Blocks.empty()) {
    AddedInstructions += costOfPhis(BB);
    for (Instruction &I : BB) {
      if (isa<PHINode, BranchInst>(I))
        continue;
      InstructionCost Cost =
          TTI->getInstructionCost(&I, TargetTransformInfo::TCK_SizeAndLatency);
      AddedInstructions +=
          Cost.isValid() ? (1 - Share) * Cost.getValue() : Never;
      // An address has to be computed, and then selected.
      if (isa<LoadInst, StoreInst>(I))
        AddedInstructions += 2;
    }
  }
  Blocks.push_back(&BB);
  Exits.erase(&BB);

  auto *Branch = cast<BranchInst>(BB.getTerminator());
  if (Branch->isUnconditional()) {
    Exits[Branch->getSuccessor(0)] += Share;
    return;
  }
  Outcomes Ways = outcomesOf(*Branch, *FAM);
  Exits[Branch->getSuccessor(0)] += Share * Ways.True;
  Exits[Branch->getSuccessor(1)] += Share * (1 - Ways.True);
  Misses += Share * Ways.missRate();
  Randomness = std::max(Randomness, Ways.Randomness);
  // Its outcome has to be put in a register and combined with the others.
  if (Blocks.size() > 1)
    AddedInstructions += 2;
}

bool Region::grow() {
  if (Exits.size() == 1 || Blocks.size() == MaxBlocks)
    return false;
  BasicBlock *Next = nullptr;
  for (auto [BB, Share] : Exits)
    if ((!Next || Share > Exits.lookup(Next)) && canAdd(*BB))
      Next = BB;
  if (Next)
    add(*Next, Exits.lookup(Next));
  return Next;
}

double Region::savedCycles() const {
  if (Exits.size() > 2)
    return 0;
  double Added = AddedInstructions;
  for (BasicBlock *Exit : Exits.keys())
    Added += costOfPhis(*Exit);
  double Avoided =
      Misses - Outcomes{Exits.front().second, Randomness}.missRate();
  auto IsChosen = [&](const Instruction &I) {
    const auto *Phi = dyn_cast<PHINode>(&I);
    return Phi && selectsFor(*Phi);
  };
  Delay Wait = delayOf(*Blocks[0]->getTerminator(), IsChosen, *FAM);
  return cyclesSavedByWaiting(*Blocks[0]->getParent(), Wait, Avoided) -
         Added / InstructionsPerCycle;
}

void Region::flatten() const {
  pgo::flatten(Blocks, to_vector(Exits.keys()), Exits.front().second);
}

static StringRef convert(Instruction &I, FunctionAnalysisManager &FAM) {
  auto *Branch = dyn_cast<BranchInst>(&I);
  if (!Branch || Branch->isUnconditional() || !hasBranchWeightMD(I) ||
      outcomesOf(I, FAM).missRate() < MinMissRate)
    return "";
  std::optional<Region> Best;
  for (Region R(*I.getParent(), FAM); R.grow();)
    if (R.savedCycles() > (Best ? Best->savedCycles() : MinSavedCycles))
      Best = R;
  if (!Best)
    return "";
  Best->flatten();
  return "both ways computed";
}

PreservedAnalyses pgo::ifConvert(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "if-convert", convert);
}
