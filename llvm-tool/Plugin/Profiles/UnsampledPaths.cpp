//===- UnsampledPaths.cpp - Keeping the counts of sampled loops -----------===//
//
// LLVM keeps only a function's entry count and its branches' weights, and
// multiplies those to get the count of a block. Code that runs once on the way
// to a hot loop has no samples, so the profile's loader picks some path through
// it and gives all other edges a weight of zero. That path may be one that
// cannot run. When the optimizer then removes it, the loop's count shrinks,
// even to zero: it is then neither vectorized nor cloned.
//
// So where a branch has too few samples to tell, each edge from which hot code
// can be reached gets a share.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "Plugin/Profiles/SampledFunctions.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;
using namespace llvm::pgo;

/// One sample can go round a small loop about this often.
static constexpr uint64_t FewSamples = 32;
/// An edge without weight gets one part, and the others together this many.
static constexpr uint32_t KnownParts = 4;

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

static bool openPaths(Function &F, ProfileSummaryInfo &PSI,
                      FunctionAnalysisManager &FAM) {
  auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
  Blocks LeadToHotCode;
  for (BasicBlock &BB : F)
    if (PSI.isHotBlock(&BB, &BFI))
      for (BasicBlock *Earlier : inverse_depth_first_ext(&BB, LeadToHotCode))
        std::ignore = Earlier;
  bool Opened = false;
  for (BasicBlock &BB : F)
    Opened |= shareWeight(*BB.getTerminator(), LeadToHotCode);
  if (Opened)
    F.getContext().diagnose(OptimizationRemark("unsampled-paths", "Opened", &F)
                            << "paths opened to the hot code of "
                            << ore::NV("Function", &F));
  return Opened;
}

PreservedAnalyses pgo::openUnsampledPaths(Module &M,
                                          ModuleAnalysisManager &MAM) {
  return forEachSampledFunction(M, MAM, openPaths);
}
