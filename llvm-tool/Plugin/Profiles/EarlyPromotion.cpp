//===- EarlyPromotion.cpp - Making sampled indirect calls direct ----------===//
//
// Under a counter profile, LLVM tests a hot indirect call for its usual targets
// before it inlines. Under a sample profile and LTO it leaves that to the link,
// where our passes do not run. This does it in clang, for the targets that are
// in the same translation unit.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "Plugin/Profiles/SampledFunctions.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/IndirectCallPromotionAnalysis.h"
#include "llvm/Analysis/IndirectCallVisitor.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Instrumentation/PGOInstrumentation.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"
#include "llvm/Transforms/Utils/Instrumentation.h"

using namespace llvm;
using namespace llvm::pgo;

static bool promote(CallBase &Call, InstrProfSymtab &Functions,
                    ProfileSummaryInfo &PSI) {
  ICallPromotionAnalysis Analysis;
  uint64_t Total;
  uint32_t Worthwhile;
  ArrayRef<InstrProfValueData> Seen =
      Analysis.getPromotionCandidatesForInstruction(&Call, Total, Worthwhile);
  if (!Worthwhile || !PSI.isHotCount(Total))
    return false;
  auto Targets =
      getValueProfDataFromInst(Call, IPVK_IndirectCallTarget, UINT32_MAX, Total,
                               /*GetNoICPValue=*/true);
  bool Changed = false;
  for (InstrProfValueData Target : Seen.take_front(Worthwhile)) {
    Function *Callee = Functions.getFunction(Target.Value);
    if (!Callee || Callee->isDeclaration() || !isLegalToPromote(Call, Callee))
      break;
    Call.getContext().diagnose(
        OptimizationRemark("early-promotion", "Promoted", &Call)
        << "indirect call made direct for " << ore::NV("Callee", Callee));
    promoteIndirectCall(Call, Callee, Target.Count, Total,
                        /*AttachProfToDirectCall=*/true, /*ORE=*/nullptr);
    Total -= Target.Count;
    // The link reads the profile again, and must not test for this once more.
    for (InstrProfValueData &Listed : Targets)
      if (Listed.Value == Target.Value)
        Listed.Count = NOMORE_ICP_MAGICNUM;
    Changed = true;
  }
  if (Changed)
    annotateValueSite(*Call.getModule(), Call, Targets, Total,
                      IPVK_IndirectCallTarget, Targets.size());
  return Changed;
}

PreservedAnalyses pgo::promoteCallsEarly(Module &M,
                                         ModuleAnalysisManager &MAM) {
  InstrProfSymtab Functions;
  // As in a link, a sample profile knows static functions by their bare names.
  if (!MAM.getResult<ProfileSummaryAnalysis>(M).hasSampleProfile() ||
      errorToBool(Functions.create(M, /*InLTO=*/true)))
    return PreservedAnalyses::all();
  return forEachSampledFunction(
      M, MAM,
      [&](Function &F, ProfileSummaryInfo &PSI, FunctionAnalysisManager &FAM) {
        auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
        std::vector<CallBase *> Calls = findIndirectCalls(F);
        erase_if(Calls, [&](CallBase *Call) {
          return PSI.isColdBlock(Call->getParent(), &BFI);
        });
        bool Changed = false;
        for (CallBase *Call : Calls)
          Changed |= promote(*Call, Functions, PSI);
        return Changed;
      });
}
