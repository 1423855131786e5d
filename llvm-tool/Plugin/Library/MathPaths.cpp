//===- MathPaths.cpp - Fast paths for libm and for wide division ----------===//

#include "Plugin/Library/Callees.h"
#include "Plugin/Library/FlowBuilder.h"
#include "Plugin/Library/Paths.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

/// To convert a fraction to an integer raises the inexact flag, which the
/// functions here do not.
static bool mayConvert(const Instruction &I) {
  return !I.getFunction()->hasFnAttribute(Attribute::StrictFP);
}

// Interpreters keep integers in doubles. fmod is exact, so on positive whole
// numbers it equals the integer remainder, and it leaves errno alone.
static StringRef divideWholeNumbers(Instruction &Call) {
  if (!mayConvert(Call))
    return "";
  FastPath B(Call);
  Type *Double = Call.getType();
  Value *Whole[2];
  for (unsigned Index : {0, 1}) {
    Value *V = B.CreateFreeze(Call.getOperand(Index));
    B.require(B.CreateFCmpOGE(V, ConstantFP::get(Double, 1)), 99);
    B.require(B.CreateFCmpOLT(V, ConstantFP::get(Double, 0x1p63)), 99);
    Whole[Index] = B.CreateFPToSI(V, B.getInt64Ty());
    B.require(B.CreateFCmpOEQ(B.CreateSIToFP(Whole[Index], Double), V), 9);
  }
  B.finish(B.CreateSIToFP(B.CreateURem(Whole[0], Whole[1]), Double));
  return "remainder of whole numbers inlined";
}

/// Returns the argument of \p Call, after a test that it has bits to spare for
/// a fraction. So it is finite, and fits into a long.
static Value *requireSmall(FastPath &B, CallBase &Call) {
  Value *X = B.CreateFreeze(Call.getArgOperand(0));
  Value *Bound = ConstantFP::get(
      X->getType(), 1ULL << (X->getType()->getFPMantissaWidth() - 1));
  B.require(B.CreateFCmpOLT(B.CreateUnaryIntrinsic(Intrinsic::fabs, X), Bound),
            999);
  return X;
}

/// Rounds \p X to a long as the intrinsic \p How does. Each step is exact, so
/// the rounding mode has no effect.
static Value *roundToLong(FastPath &B, Value *X, Intrinsic::ID How) {
  Value *Whole = B.CreateFPToSI(X, B.getInt64Ty());
  Value *Cut = B.CreateSIToFP(Whole, X->getType());
  Value *Up = B.getFalse(), *Down = B.getFalse();
  if (How == Intrinsic::ceil) {
    Up = B.CreateFCmpOGT(X, Cut);
  } else if (How == Intrinsic::floor) {
    Down = B.CreateFCmpOLT(X, Cut);
  } else if (How == Intrinsic::round) {
    Value *Fraction = B.CreateFSub(X, Cut);
    Up = B.CreateFCmpOGE(Fraction, ConstantFP::get(X->getType(), 0.5));
    Down = B.CreateFCmpOLE(Fraction, ConstantFP::get(X->getType(), -0.5));
  }
  Whole = B.CreateAdd(Whole, B.CreateZExt(Up, B.getInt64Ty()));
  return B.CreateSub(Whole, B.CreateZExt(Down, B.getInt64Ty()));
}

static constexpr StringLiteral Rounded = "rounding to a whole number inlined";

/// Whether \p Call of an intrinsic would become one of \p Name. Before SSE4.1,
/// x86 has no instruction that rounds.
static bool roundsInLibrary(const CallBase &Call, StringRef Name) {
  const Function &F = *Call.getFunction();
  bool IsFloat = Call.getArgOperand(0)->getType()->isFloatTy();
  return hasSSE2(F) && mayConvert(Call) &&
         !F.getFnAttribute("target-features")
              .getValueAsString()
              .contains("+sse4.1") &&
         isFromLibrary((Name + (IsFloat ? "f" : "")).str(), F);
}

static StringRef roundInline(CallBase &Call) {
  Intrinsic::ID How = Call.getIntrinsicID();
  if (!roundsInLibrary(Call, Intrinsic::getBaseName(How).split('.').second))
    return "";
  // A conversion of the result to an integer needs no way back from one.
  auto *Next =
      Call.hasOneUse() ? dyn_cast<FPToSIInst>(Call.user_back()) : nullptr;
  if (Next && (Next->getParent() != Call.getParent() ||
               Next->getType()->getIntegerBitWidth() > 64))
    Next = nullptr;
  FastPath B(Next ? *static_cast<Instruction *>(Next) : Call);
  if (Next)
    Call.moveBefore(Next->getIterator());
  Value *X = requireSmall(B, Call);
  Value *Whole = roundToLong(B, X, How);
  B.finish(Next ? B.CreateTrunc(Whole, Next->getType())
                : B.CreateCopySign(B.CreateSIToFP(Whole, X->getType()), X));
  return Rounded;
}

// These two are calls only for errno, which a small argument leaves alone.

static StringRef roundAwayFromZero(CallBase &Call) {
  if (!mayConvert(Call))
    return "";
  FastPath B(Call);
  B.finish(roundToLong(B, requireSmall(B, Call), Intrinsic::round));
  return Rounded;
}

static StringRef roundByMode(CallBase &Call) {
  if (!mayConvert(Call) || !hasSSE2(*Call.getFunction()))
    return "";
  FastPath B(Call);
  B.finish(B.CreateIntrinsic(Call.getType(), Intrinsic::lrint,
                             requireSmall(B, Call)));
  return Rounded;
}

ArrayRef<LibraryPath> pgo::mathPaths() {
  static constexpr LibraryPath Paths[] = {
      {"fmod", "ddd", [](CallBase &Call) { return divideWholeNumbers(Call); }},
      {"llvm.ceil.f32", "ff", roundInline},
      {"llvm.ceil.f64", "dd", roundInline},
      {"llvm.floor.f32", "ff", roundInline},
      {"llvm.floor.f64", "dd", roundInline},
      {"llvm.round.f32", "ff", roundInline},
      {"llvm.round.f64", "dd", roundInline},
      {"llvm.trunc.f32", "ff", roundInline},
      {"llvm.trunc.f64", "dd", roundInline},
      {"lrint", "ld", roundByMode},
      {"lrintf", "lf", roundByMode},
      {"lround", "ld", roundAwayFromZero},
      {"lroundf", "lf", roundAwayFromZero}};
  return Paths;
}

static bool isRemainder(const Instruction &I) {
  return I.getOpcode() == Instruction::URem ||
         I.getOpcode() == Instruction::SRem;
}

static bool isSigned(const Instruction &I) {
  return I.getOpcode() == Instruction::SDiv ||
         I.getOpcode() == Instruction::SRem;
}

/// Returns the other of the quotient and the remainder, if one of the two is
/// only computed after the other.
static Instruction *twinOf(Instruction &Division, const DominatorTree &DT) {
  Value *Shared = Division.getOperand(isa<Constant>(Division.getOperand(0)));
  if (isa<Constant>(Shared))
    return nullptr;
  for (User *U : Shared->users()) {
    auto *I = cast<Instruction>(U);
    if (I->isIntDivRem() && isSigned(*I) == isSigned(Division) &&
        isRemainder(*I) != isRemainder(Division) &&
        equal(I->operand_values(), Division.operand_values()) &&
        (DT.dominates(I, &Division) || DT.dominates(&Division, I)))
      return I;
  }
  return nullptr;
}

// x86 divides 128 bits by 64 in one instruction, which traps if the quotient
// has more than 64. That never happens in long division, but LLVM cannot know,
// and has no way to ask for the instruction.
static StringRef divideByOneWord(Instruction &Division, Instruction *Twin) {
  FastPath B(Division);
  Type *Word = B.getInt64Ty(), *Wide = Division.getType();
  Value *Dividend = B.CreateFreeze(Division.getOperand(0));
  Value *Divisor = Division.getOperand(1);
  auto HighOf = [&](Value *V) {
    return B.CreateTrunc(B.CreateLShr(V, 64), Word);
  };
  B.require(B.CreateIsNull(HighOf(Divisor)), 99);
  Value *High = HighOf(Dividend), *By = B.CreateTrunc(Divisor, Word);
  if (isSigned(Division))
    B.require(B.CreateIsNotNeg(High), 9);
  B.require(B.CreateICmpULT(High, By), 99);
  // The side effect keeps the instruction behind those tests.
  InlineAsm *Divide = InlineAsm::get(
      FunctionType::get(StructType::get(Word, Word), {Word, Word, Word}, false),
      "divq $4", "={ax},={dx},0,1,r,~{flags}", /*hasSideEffects=*/true);
  CallInst *Both =
      B.CreateCall(Divide, {B.CreateTrunc(Dividend, Word), High, By});
  Both->setDoesNotAccessMemory();
  Both->setDoesNotThrow();
  auto ResultOf = [&](const Instruction &I) {
    return B.CreateZExt(B.CreateExtractValue(Both, isRemainder(I)), Wide);
  };
  if (Twin)
    B.replaceToo(*Twin, ResultOf(*Twin));
  B.finish(ResultOf(Division));
  return "division by 64 bits inlined";
}

/// Whether the back end divides by \p Divisor with no call.
static bool isEasyDivisor(const Value *Divisor) {
  const auto *Known = dyn_cast<ConstantInt>(Divisor);
  if (!Known)
    return isa<Constant>(Divisor);
  const APInt &N = Known->getValue();
  return N.isZero() ||
         APInt::getLowBitsSet(128, 64).urem(N.lshr(N.countr_zero())).isZero();
}

StringRef pgo::addArithmeticPath(Instruction &I, FunctionAnalysisManager &FAM) {
  Function &F = *I.getFunction();
  if (I.getOpcode() == Instruction::FRem && I.getType()->isDoubleTy() &&
      isFromLibrary("fmod", F))
    return divideWholeNumbers(I);
  if (!I.isIntDivRem() || !I.getType()->isIntegerTy(128) ||
      F.getParent()->getTargetTriple().getArch() != Triple::x86_64 ||
      !isFromLibrary("__udivti3", F) || isEasyDivisor(I.getOperand(1)))
    return "";
  const auto &DT = FAM.getResult<DominatorTreeAnalysis>(F);
  Instruction *First = &I, *Twin = twinOf(I, DT);
  if (Twin && DT.dominates(Twin, First))
    std::swap(First, Twin);
  return divideByOneWord(*First, Twin);
}
