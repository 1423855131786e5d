//===- HotCode.cpp - Which code the optimizing passes change --------------===//

#include "Plugin/HotCode.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::mayOptimize(const Function &F) {
  // Under ThinLTO a coroutine is split only after the link. That copies its
  // body, and goes by the shape of the code around each suspension.
  return !F.isDeclaration() && F.hasProfileData() && !F.hasOptSize() &&
         !F.hasOptNone() && !F.hasFnAttribute(Attribute::Naked) &&
         !F.isPresplitCoroutine();
}

bool pgo::isPlainCopy(const MemTransferInst &Copy) {
  return !Copy.isVolatile() && !Copy.hasOperandBundles() &&
         Copy.getSourceAddressSpace() == 0 && Copy.getDestAddressSpace() == 0;
}

bool pgo::isSanitized(const Function &F) {
  return any_of(ArrayRef{Attribute::SanitizeAddress,
                         Attribute::SanitizeHWAddress,
                         Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
                         Attribute::SanitizeNumericalStability,
                         Attribute::SanitizeThread, Attribute::SanitizeType},
                [&](Attribute::AttrKind K) { return F.hasFnAttribute(K); });
}

static SmallVector<Instruction *>
hotCandidates(Function &F, ProfileSummaryInfo &PSI, BlockFrequencyInfo &BFI) {
  SmallVector<Instruction *> Hot;
  for (BasicBlock &BB : F)
    if (PSI.isHotBlock(&BB, &BFI))
      for (Instruction &I : BB)
        if (isa<CallBase, SwitchInst>(I) || I.getOpcode() == Instruction::FRem)
          Hot.push_back(&I);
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
    for (Instruction *I :
         hotCandidates(F, PSI, FAM.getResult<BlockFrequencyAnalysis>(F))) {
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
