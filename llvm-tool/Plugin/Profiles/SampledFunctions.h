//===- SampledFunctions.h - Visiting the functions of a sample profile ----===//

#ifndef LLVM_PGO_PLUGIN_PROFILES_SAMPLEDFUNCTIONS_H
#define LLVM_PGO_PLUGIN_PROFILES_SAMPLEDFUNCTIONS_H

#include "Plugin/HotCode.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"

namespace llvm::pgo {

/// If \p M has a sample profile, applies \p Change to each function that may be
/// optimized. That returns whether it has changed anything.
inline PreservedAnalyses
forEachSampledFunction(Module &M, ModuleAnalysisManager &MAM,
                       function_ref<bool(Function &, ProfileSummaryInfo &,
                                         FunctionAnalysisManager &)>
                           Change) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  if (PSI.hasSampleProfile())
    for (Function &F : M)
      Changed |= mayOptimize(F) && Change(F, PSI, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_PROFILES_SAMPLEDFUNCTIONS_H
