//===- HotCode.cpp - Which code the optimizing passes change --------------===//

#include "Plugin/HotCode.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::mayOptimize(const Function &F) {
  // Under ThinLTO a coroutine is split only after the link. That copies its
  // body, and goes by the shape of the code around each suspension.
  return !F.isDeclaration() && F.hasProfileData() && !F.hasOptSize() &&
         !F.hasOptNone() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.isPresplitCoroutine();
}

bool pgo::isSanitized(const Function &F) {
  return any_of(ArrayRef{Attribute::SanitizeAddress,
                         Attribute::SanitizeHWAddress,
                         Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
                         Attribute::SanitizeNumericalStability,
                         Attribute::SanitizeThread, Attribute::SanitizeType},
                [&](Attribute::AttrKind K) { return F.hasFnAttribute(K); });
}

static SmallVector<WeakVH> hotInstructions(Function &F, ProfileSummaryInfo &PSI,
                                           BlockFrequencyInfo &BFI) {
  SmallVector<WeakVH> Hot;
  for (BasicBlock &BB : F)
    if (PSI.isHotBlock(&BB, &BFI))
      append_range(Hot, make_pointer_range(BB));
  return Hot;
}

PreservedAnalyses pgo::rewriteHotCode(Module &M, ModuleAnalysisManager &MAM,
                                      const char *Pass, Rewrite Apply) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M) {
    if (!mayOptimize(F) || isSanitized(F))
      continue;
    for (Value *Unerased :
         hotInstructions(F, PSI, FAM.getResult<BlockFrequencyAnalysis>(F))) {
      auto *I = cast_or_null<Instruction>(Unerased);
      if (!I)
        continue;
      OptimizationRemark Remark(Pass, "Rewritten", I);
      StringRef Done = Apply(*I, FAM);
      if (Done.empty())
        continue;
      F.getContext().diagnose(Remark << Done << " in "
                                     << ore::NV("Function", &F));
      FAM.invalidate(F, PreservedAnalyses::none());
      Changed = true;
    }
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
