//===- Inlining.cpp - What the two inlining passes share ------------------===//

#include "Plugin/Inlining.h"
#include "Plugin/HotCode.h"
#include "Runtime/CounterHooks.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::hasEntryHook(const Function &F) {
  auto ValueOf = [&](StringRef Kind) {
    return F.getFnAttribute(Kind).getValueAsString();
  };
  // Our own hook is in the second training of mode cs, whose code must have the
  // shape that the optimized code will.
  return ValueOf("function-instrument") == "xray-always" ||
         !is_contained({"", COUNTER_ENTRY_HOOK},
                       ValueOf("instrument-function-entry-inlined")) ||
         any_of(ArrayRef{"fentry-call", "instrument-function-entry",
                         "patchable-function", "patchable-function-entry"},
                [&](StringRef Kind) { return F.hasFnAttribute(Kind); });
}

static bool canHaveStandIn(const Function &F) {
  // The dynamic linker may pick another definition, which only the ODR would
  // oblige to do the same.
  if (!F.isDSOLocal() && !F.hasLinkOnceODRLinkage() && !F.hasWeakODRLinkage() &&
      !F.hasAvailableExternallyLinkage())
    return false;
  // A copy has labels of its own, which are of no use to the original.
  return mayOptimize(F) && !hasEntryHook(F) &&
         none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken));
}

PreservedAnalyses pgo::forEachHotFunction(
    Module &M, ModuleAnalysisManager &MAM,
    function_ref<bool(Function &, FunctionAnalysisManager &)> Inline) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (PSI.isFunctionEntryHot(&F) && canHaveStandIn(F))
      Changed |= Inline(F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

bool pgo::isCopyable(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return true;
  // Assembly may define a symbol, which it can do only once.
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Asm->getAsmString().empty() && !isa<CallBrInst>(Call);
  switch (Call->getIntrinsicID()) {
  // These tell one frame from another.
  case Intrinsic::addressofreturnaddress:
  case Intrinsic::eh_dwarf_cfa:
  case Intrinsic::eh_return_i32:
  case Intrinsic::eh_return_i64:
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::eh_unwind_init:
  case Intrinsic::frameaddress:
  case Intrinsic::localaddress:
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register:
  case Intrinsic::returnaddress:
  case Intrinsic::sponentry:
  case Intrinsic::stackaddress:
  // The caller might keep this while its fiber moves to another thread.
  case Intrinsic::threadlocal_address:
    return false;
  default:
    return !Call->cannotDuplicate() && !Call->isMustTailCall() &&
           !Call->hasFnAttr(Attribute::ReturnsTwice);
  }
}

bool pgo::hasSmallFrame(const Function &F) {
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

SmallVector<CallBase *> pgo::directCallsOf(Function &F) {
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

SmallVector<CallBase *>
pgo::inlinableCalls(Function &F, FunctionAnalysisManager &FAM,
                    function_ref<bool(uint64_t)> Enough) {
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
    return !Count || !Enough(*Count) ||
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
