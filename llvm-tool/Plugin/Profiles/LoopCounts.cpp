//===- LoopCounts.cpp - Keeping the counts of sampled loops ---------------===//
//
// LLVM keeps only a function's entry count and its branches' weights, and
// multiplies those to get the count of a block. Code that runs once on the way
// to a hot loop has no samples, so the profile's loader picks some path through
// it and gives all other edges a weight of zero. That path may be one that
// cannot run. When the optimizer then removes it, the loop's count shrinks,
// even to zero: it is optimized for size, and is neither vectorized nor cloned.
//
// So where a branch has too few samples to tell, each edge from which hot code
// can be reached gets a share. What the hottest block loses all the same is
// made up for after inlining, by a greater entry count.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "Plugin/Profiles/SampledFunctions.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::pgo;

/// One sample can go round a small loop about this often.
static constexpr uint64_t FewSamples = 32;
/// An edge without weight gets one part, and the others together this many.
static constexpr uint32_t KnownParts = 4;

/// On a function: the count of its hottest block, for each time it is entered.
static constexpr StringLiteral PeakNote = "llvm-pgo.peak";

using Blocks = df_iterator_default_set<BasicBlock *>;

static bool shareWeight(Instruction &Branch, const Blocks &LeadToHotCode) {
  SmallVector<uint32_t> Weights;
  uint64_t Total;
  if (!isa<BranchInst, SwitchInst>(Branch) ||
      !extractBranchWeights(Branch, Weights) ||
      !extractProfTotalWeight(Branch, Total) || !Total || Total > FewSamples)
    return false;
  bool Changed = false;
  for (auto [Weight, Next] : zip_equal(Weights, successors(&Branch))) {
    bool Opens = !Weight && LeadToHotCode.contains(Next);
    Weight = Opens ? Total : Weight * KnownParts;
    Changed |= Opens;
  }
  if (Changed)
    setBranchWeights(Branch, Weights, /*IsExpected=*/false);
  return Changed;
}

static double peakOf(Function &F, BlockFrequencyInfo &BFI) {
  BlockFrequency Most;
  for (BasicBlock &BB : F)
    Most = std::max(Most, BFI.getBlockFreq(&BB));
  return double(Most.getFrequency()) /
         double(BFI.getEntryFreq().getFrequency());
}

static bool openPaths(Function &F, ProfileSummaryInfo &PSI,
                      FunctionAnalysisManager &FAM) {
  auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
  Blocks LeadToHotCode;
  for (BasicBlock &BB : F)
    if (PSI.isHotBlock(&BB, &BFI))
      for (BasicBlock *Earlier : inverse_depth_first_ext(&BB, LeadToHotCode))
        std::ignore = Earlier;
  if (LeadToHotCode.empty())
    return false;
  LLVMContext &Context = F.getContext();
  Constant *Peak = ConstantFP::get(Context, APFloat(peakOf(F, BFI)));
  F.setMetadata(PeakNote, MDNode::get(Context, ConstantAsMetadata::get(Peak)));

  bool Opened = false;
  for (BasicBlock &BB : F)
    Opened |= shareWeight(*BB.getTerminator(), LeadToHotCode);
  if (Opened)
    Context.diagnose(OptimizationRemark("unsampled-paths", "Opened", &F)
                     << "paths opened to the hot code of "
                     << ore::NV("Function", &F));
  return true;
}

static bool restorePeak(Function &F, ProfileSummaryInfo &,
                        FunctionAnalysisManager &FAM) {
  // Less is within what rotating and unrolling a loop do.
  constexpr double LeastLoss = 2;
  constexpr double MostEntries = 1e15;
  MDNode *Note = F.getMetadata(PeakNote);
  if (!Note)
    return false;
  double Loss = mdconst::extract<ConstantFP>(Note->getOperand(0))
                    ->getValue()
                    .convertToDouble() /
                peakOf(F, FAM.getResult<BlockFrequencyAnalysis>(F));
  F.setMetadata(PeakNote, nullptr);
  if (Loss < LeastLoss)
    return true;
  double Entries = double(F.getEntryCount()->getCount()) * Loss;
  F.setEntryCount(uint64_t(std::min(Entries, MostEntries)));
  F.getContext().diagnose(OptimizationRemark("restore-counts", "Restored", &F)
                          << "counts restored in " << ore::NV("Function", &F));
  return true;
}

PreservedAnalyses pgo::openUnsampledPaths(Module &M,
                                          ModuleAnalysisManager &MAM) {
  return forEachSampledFunction(M, MAM, openPaths);
}

PreservedAnalyses pgo::restoreCounts(Module &M, ModuleAnalysisManager &MAM) {
  return forEachSampledFunction(M, MAM, restorePeak);
}
