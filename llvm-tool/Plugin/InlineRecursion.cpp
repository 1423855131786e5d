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

#include "Plugin/Copying.h"
#include "Plugin/HotCode.h"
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
using namespace llvm::pgo;

static constexpr unsigned MaxInstructions = 1500;
/// A call must make one in this many of the entries, which bounds the copies.
static constexpr uint64_t MinShare = 10;

static bool canCopyStandIn(const Function &F) {
  // The dynamic linker may pick another definition, which only the ODR would
  // oblige to do the same.
  if (!F.isDSOLocal() && !F.hasLinkOnceODRLinkage() && !F.hasWeakODRLinkage() &&
      !F.hasAvailableExternallyLinkage())
    return false;
  // A copy has labels of its own, which are of no use to the original.
  return mayOptimize(F) && !hasEntryHook(F) &&
         none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken));
}

/// Whether a copy of \p F adds little to the frame that it is inlined into.
static bool hasSmallFrame(const Function &F) {
  // Copies share a frame, so large locals would make deep recursion overflow.
  constexpr uint64_t MaxBytes = 128;
  const DataLayout &DL = F.getDataLayout();
  uint64_t Bytes = 0;
  for (const Argument &Arg : F.args())
    Bytes += Arg.getPassPointeeByValueCopySize(DL);
  for (const Instruction &I : instructions(F)) {
    if (const auto *Local = dyn_cast<AllocaInst>(&I)) {
      std::optional<TypeSize> Size = Local->getAllocationSize(DL);
      if (!Local->isStaticAlloca() || !Size || Size->isScalable())
        return false;
      Bytes += Size->getFixedValue();
    }
  }
  return Bytes <= MaxBytes;
}

static SmallVector<CallBase *> directCallsOf(Function &F) {
  SmallVector<CallBase *> Calls;
  for (Use &U : F.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser()))
      if (Call->isCallee(&U) && Call->getCalledFunction() == &F)
        Calls.push_back(Call);
  return Calls;
}

/// Whether \p Call means no more than to run its callee, so that it may be made
/// conditional or be replaced by several.
static bool isOrdinary(const CallBase &Call) {
  const auto *Plain = dyn_cast<CallInst>(&Call);
  return isCopyable(Call) && !Call.isConvergent() &&
         !Call.hasOperandBundles() && !(Plain && Plain->isNoTailCall());
}

/// A frame that is within its limit must stay so, or -Werror stops the build.
static bool mayGrow(const Function &Caller) {
  return mayOptimize(Caller) && !Caller.hasFnAttribute("warn-stack-size") &&
         !Caller.hasFnAttribute(
             InlineConstants::MaxInlineStackSizeAttributeName);
}

/// The calls that make many of the entries of \p F, and that nothing forbids
/// inlining.
static SmallVector<CallBase *> inlinableCalls(Function &F,
                                              FunctionAnalysisManager &FAM) {
  auto GetTLI = [&](Function &G) -> const TargetLibraryInfo & {
    return FAM.getResult<TargetLibraryAnalysis>(G);
  };
  SmallVector<CallBase *> Calls = directCallsOf(F);
  erase_if(Calls, [&](CallBase *Call) {
    Function &Caller = *Call->getCaller();
    if (!isOrdinary(*Call) || !mayGrow(Caller))
      return true;
    std::optional<uint64_t> Count =
        FAM.getResult<BlockFrequencyAnalysis>(Caller).getBlockProfileCount(
            Call->getParent());
    // noinline, interposition, target features and the like decide first.
    return !Count || *Count <= F.getEntryCount()->getCount() / MinShare ||
           getAttributeBasedInliningDecision(
               *Call, &F, FAM.getResult<TargetIRAnalysis>(F), GetTLI);
  });
  return Calls;
}

static bool isCandidate(Function &F) {
  return canCopyStandIn(F) && F.getInstructionCount() <= MaxInstructions &&
         any_of(directCallsOf(F),
                [&](CallBase *Call) { return Call->getCaller() == &F; }) &&
         hasSmallFrame(F) && all_of(instructions(F), isCopyable);
}

static void inlineCopy(Function &Copy, CallBase &Call,
                       FunctionAnalysisManager &FAM) {
  Function &Caller = *Call.getCaller(), *Callee = Call.getCalledFunction();
  OptimizationRemark Remark("inline-recursion", "Inlined", &Call);
  InlineFunctionInfo Info;
  Call.setCalledFunction(&Copy);
  if (!InlineFunction(Call, Info, /*MergeAttributes=*/true).isSuccess())
    return Call.setCalledFunction(Callee);
  Caller.getContext().diagnose(
      Remark << "one level of " << ore::NV("Callee", Callee) << " inlined into "
             << ore::NV("Caller", &Caller));
  FAM.invalidate(Caller, PreservedAnalyses::none());
}

static bool inlineOneLevel(Function &F, FunctionAnalysisManager &FAM) {
  SmallVector<CallBase *> Calls = inlinableCalls(F, FAM);
  if (Calls.empty())
    return false;
  // A copy stays as it is while F grows, and does not call itself.
  ValueToValueMapTy Map;
  Function &Copy = *CloneFunction(&F, Map);
  if (isInlineViable(Copy).isSuccess())
    for (CallBase *Call : Calls)
      inlineCopy(Copy, *Call, FAM);
  Copy.eraseFromParent();
  return true;
}

PreservedAnalyses pgo::inlineRecursion(Module &M, ModuleAnalysisManager &MAM) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (PSI.isFunctionEntryHot(&F) && isCandidate(F))
      Changed |= inlineOneLevel(F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
