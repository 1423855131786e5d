//===- InlineRecursion.cpp - Inlining hot recursive functions -------------===//
//
// LLVM's inliner never inlines a function that calls itself, however hot, so a
// parser, a tree walk or a backtracking search pays for a full call even where
// it returns at once. This inlines one level: into the calls that the profile
// shows to make most of the function's entries, whether from outside or from
// itself. The inliner has by now collapsed mutual recursion into direct
// recursion.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

static constexpr char PassName[] = "inline-recursion";
static constexpr unsigned MaxInstructions = 1500;
/// Copies share a frame, so large locals would make deep recursion overflow.
static constexpr uint64_t MaxLocalBytes = 128;
/// A call must make one in this many of the entries, which bounds the copies.
static constexpr uint64_t MinShare = 10;

static SmallVector<CallBase *> directCallsOf(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser()))
      if (Call->isCallee(&U) && Call->getCalledFunction() == &F)
        Calls.push_back(Call);
  return Calls;
}

static bool hasSmallFrame(Function &F) {
  uint64_t Bytes = 0;
  for (Instruction &I : instructions(F)) {
    if (auto *Local = dyn_cast<AllocaInst>(&I)) {
      std::optional<TypeSize> Size =
          Local->getAllocationSize(F.getDataLayout());
      if (!Local->isStaticAlloca() || !Size || Size->isScalable())
        return false;
      Bytes += Size->getFixedValue();
    }
  }
  return Bytes <= MaxLocalBytes;
}

static bool isCandidate(Function &F, ProfileSummaryInfo &PSI) {
  return !F.isDeclaration() && PSI.isFunctionEntryHot(&F) && !F.hasOptSize() &&
         F.getInstructionCount() <= MaxInstructions &&
         any_of(directCallsOf(F),
                [&](CallBase *Call) { return Call->getCaller() == &F; }) &&
         hasSmallFrame(F);
}

static SmallVector<CallBase *> chooseCalls(Function &F,
                                           FunctionAnalysisManager &FAM) {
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
    return Count.value_or(0) <= F.getEntryCount()->getCount() / MinShare ||
           Call->isMustTailCall() ||
           getAttributeBasedInliningDecision(
               *Call, &F, FAM.getResult<TargetIRAnalysis>(F), GetTLI);
  });
  return Calls;
}

static bool inlineOneLevel(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<CallBase *> Calls = chooseCalls(F, FAM);
  if (Calls.empty())
    return false;
  // A copy stays as it is while F grows, and does not call itself.
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  if (!isInlineViable(*Copy).isSuccess())
    Calls.clear();
  for (CallBase *Call : Calls) {
    Function &Caller = *Call->getCaller();
    OptimizationRemark Remark(PassName, "Inlined", Call);
    InlineFunctionInfo Info;
    Call->setCalledFunction(Copy);
    if (!InlineFunction(*Call, Info, /*MergeAttributes=*/true).isSuccess()) {
      Call->setCalledFunction(&F);
      continue;
    }
    Caller.getContext().diagnose(
        Remark << "one level of " << ore::NV("Callee", &F) << " inlined into "
               << ore::NV("Caller", &Caller));
    FAM.invalidate(Caller, PreservedAnalyses::none());
  }
  Copy->eraseFromParent();
  return true;
}

PreservedAnalyses pgo::inlineRecursion(Module &M, ModuleAnalysisManager &MAM) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  SmallVector<Function *> Candidates;
  for (Function &F : M)
    if (isCandidate(F, PSI))
      Candidates.push_back(&F);
  bool Changed = false;
  for (Function *F : Candidates)
    Changed |= inlineOneLevel(*F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
