//===- Safety.cpp - Which functions do the same on every CPU --------------===//

#include "Plugin/Clones/Safety.h"
#include "Plugin/Copying.h"
#include "Plugin/HotCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/VFABIDemangler.h"

using namespace llvm;
using namespace llvm::pgo;

/// A project that turns a feature off, or asks for AVX, has chosen for itself.
/// Freestanding code may run where CPUID traps, or vector registers are not its
/// own.
static bool leavesInstructionsToUs(const Function &F) {
  const Triple &Target = F.getParent()->getTargetTriple();
  StringRef Features = F.getFnAttribute("target-features").getValueAsString();
  return Target.getArch() == Triple::x86_64 && !Target.isX32() &&
         !F.hasFnAttribute(Attribute::NoImplicitFloat) &&
         !F.hasFnAttribute("no-builtins") &&
         none_of(split(Features, ','), [](StringRef Feature) {
           return Feature.starts_with("-") || Feature == "+avx";
         });
}

/// Whether AVX changes the registers in which a value of \p T is passed.
static bool isPassedByFeature(Type *T) {
  if (auto *Vector = dyn_cast<FixedVectorType>(T))
    return Vector->getPrimitiveSizeInBits() > 128 ||
           !is_contained({8U, 16U, 32U, 64U}, Vector->getScalarSizeInBits());
  return any_of(T->subtypes(), isPassedByFeature);
}

static bool isUsualConvention(CallingConv::ID Convention) {
  return is_contained({CallingConv::C, CallingConv::Fast, CallingConv::Cold},
                      Convention);
}

/// Whether \p F can hand its work to another function with a jump.
static bool canForward(const Function &F) {
  return !F.isDeclarationForLinker() && !F.isVarArg() && !F.hasSection() &&
         !F.hasPrefixData() && !F.hasPrologueData() && !hasEntryHook(F) &&
         isUsualConvention(F.getCallingConv()) &&
         !isPassedByFeature(F.getFunctionType()) &&
         !F.hasFnAttribute(Attribute::AlwaysInline) &&
         !F.hasFnAttribute(Attribute::ReturnsTwice) &&
         !F.getFnAttribute("disable-tail-calls").getValueAsBool() &&
         none_of(ArrayRef{"no_caller_saved_registers", "split-stack",
                          "warn-stack-size"},
                 [&](StringRef Kind) { return F.hasFnAttribute(Kind); }) &&
         none_of(F, std::mem_fn(&BasicBlock::hasAddressTaken));
}

static bool isSafeCall(const CallBase &Call, const TargetLibraryInfo &Library) {
  // A vector library has a routine for each width, and their results differ.
  const Function *Callee = Call.getCalledFunction();
  if (Call.hasFnAttr(VFABI::MappingsAttrName) ||
      (Callee && Library.isFunctionVectorizable(Callee->getName())))
    return false;
  switch (Call.getIntrinsicID()) {
  case Intrinsic::not_intrinsic:
    return isCopyable(Call) && isUsualConvention(Call.getCallingConv()) &&
           !isPassedByFeature(Call.getType()) &&
           none_of(Call.args(), [](Value *Arg) {
             return isPassedByFeature(Arg->getType());
           });
  // Which of two zeros a reduction keeps depends on their lanes.
  case Intrinsic::maxnum:
  case Intrinsic::minnum:
    return none_of(Call.users(), IsaPred<PHINode>);
  case Intrinsic::threadlocal_address:
    return true;
  default:
    return isCopyable(Call);
  }
}

/// A pragma that asks for vectors also lets sums be reordered.
static bool asksForVectors(const Instruction &I) {
  MDNode *Hints = I.getMetadata(LLVMContext::MD_loop);
  return Hints && (findOptionMDForLoopID(Hints, "llvm.loop.vectorize.enable") ||
                   findOptionMDForLoopID(Hints, "llvm.loop.vectorize.width"));
}

Level pgo::highestSafeLevel(const Function &F,
                            const TargetLibraryInfo &Library) {
  if (isSanitized(F) || !leavesInstructionsToUs(F) || !canForward(F) ||
      F.hasFnAttribute(Attribute::StrictFP))
    return Level::V1;
  Level Highest = Level::V4;
  bool HasFloatingPoint = false;
  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallBase>(&I))
      if (!isSafeCall(*Call, Library))
        return Level::V1;
    if (I.getType()->getScalarType()->is16bitFPTy())
      Highest = Level::V3;
    if (!isa<FPMathOperator>(I))
      continue;
    HasFloatingPoint = true;
    if (I.hasAllowReassoc() || I.hasAllowReciprocal() || I.hasApproxFunc() ||
        I.hasNoSignedZeros())
      return Level::V1;
    // Under -ffp-contract=fast, the code generator fuses whatever it can.
    if (I.hasAllowContract())
      Highest = Level::V3;
  }
  return HasFloatingPoint && any_of(instructions(F), asksForVectors) ? Level::V1
                                                                     : Highest;
}
