//===- Inlining.cpp - What the two inlining passes share ------------------===//

#include "Plugin/Inlining.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::pgo;

PreservedAnalyses pgo::forEachHotFunction(
    Module &M, ModuleAnalysisManager &MAM,
    function_ref<bool(Function &, FunctionAnalysisManager &)> Inline) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (!F.isDeclaration() && PSI.isFunctionEntryHot(&F))
      Changed |= Inline(F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

SmallVector<CallBase *> pgo::directCallsOf(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser()))
      if (Call->isCallee(&U) && Call->getCalledFunction() == &F)
        Calls.push_back(Call);
  return Calls;
}

SmallVector<CallBase *>
pgo::inlinableCalls(Function &F, FunctionAnalysisManager &FAM,
                    function_ref<bool(uint64_t)> Enough) {
  auto GetTLI = [&](Function &G) -> const TargetLibraryInfo & {
    return FAM.getResult<TargetLibraryAnalysis>(G);
  };
  SmallVector<CallBase *> Calls = directCallsOf(F);
  erase_if(Calls, [&](CallBase *Call) {
    Function &Caller = *Call->getCaller();
    std::optional<uint64_t> Count =
        FAM.getResult<BlockFrequencyAnalysis>(Caller).getBlockProfileCount(
            Call->getParent());
    // noinline, interposition, target features and the like decide first.
    return !Count || !Enough(*Count) || Call->isMustTailCall() ||
           Caller.hasOptSize() ||
           getAttributeBasedInliningDecision(
               *Call, &F, FAM.getResult<TargetIRAnalysis>(F), GetTLI);
  });
  return Calls;
}

void pgo::inlineStandIn(Function *StandIn, ArrayRef<CallBase *> Calls,
                        FunctionAnalysisManager &FAM, const char *Pass,
                        StringRef What) {
  if (!isInlineViable(*StandIn).isSuccess())
    Calls = {};
  for (CallBase *Call : Calls) {
    Function &Caller = *Call->getCaller(), *Callee = Call->getCalledFunction();
    OptimizationRemark Remark(Pass, "Inlined", Call);
    InlineFunctionInfo Info;
    Call->setCalledFunction(StandIn);
    if (!InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess()) {
      Call->setCalledFunction(Callee);
      continue;
    }
    Caller.getContext().diagnose(Remark << What << ore::NV("Callee", Callee)
                                        << " inlined into "
                                        << ore::NV("Caller", &Caller));
    FAM.invalidate(Caller, PreservedAnalyses::none());
  }
  StandIn->eraseFromParent();
}
