//===- NumberPaths.cpp - Fast paths for strtol and strtod -----------------===//
//
// These take a plain decimal number with no space before it, which is too short
// to be out of range. So they leave errno alone.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Library/Callees.h"
#include "Plugin/Library/Decimal.h"
#include "Plugin/Library/Paths.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

static StringRef finishNumber(FastPath &B, CallBase &Call, Value *End,
                              Value *Number) {
  if (Call.arg_size() > 1) {
    Value *Wanted = Call.getArgOperand(1);
    B.onlyIf(B.CreateIsNotNull(Wanted), 9, [&] { B.CreateStore(End, Wanted); });
  }
  B.finish(Number);
  return "parsing of a plain number inlined";
}

static StringRef parseInteger(CallBase &Call) {
  // In another base, letters may be digits.
  auto *Base = Call.arg_size() > 1
                   ? dyn_cast<ConstantInt>(Call.getArgOperand(2))
                   : nullptr;
  if (Call.arg_size() > 1 && (!Base || !Base->equalsInt(10)))
    return "";
  FastPath B(Call);
  DecimalReader Text(B, Call.getArgOperand(0));
  Value *Number = Text.readInteger(SafeDigits, /*MayBeNegative=*/true);
  return finishNumber(B, Call, Text.At, B.CreateTrunc(Number, Call.getType()));
}

static void requireDecimalPoint(FastPath &B) {
  constexpr uint32_t RadixCharacter = 0x10000;
  CallInst *Point =
      B.CreateCall(B.module().getOrInsertFunction("nl_langinfo", B.getPtrTy(),
                                                  B.getInt32Ty()),
                   B.getInt32(RadixCharacter));
  Point->setDoesNotThrow();
  Point->setOnlyReadsMemory();
  B.require(B.CreateICmpEQ(B.CreateLoad(B.getInt8Ty(), Point), B.getInt8('.')),
            999);
}

// The digits and a power of ten are both exact in a double. So their quotient
// is rounded once, in whichever mode is set, as the library rounds.
static StringRef parseReal(CallBase &Call) {
  const Function &F = *Call.getFunction();
  if (!hasGlibc(*F.getParent()) || !isFromLibrary("nl_langinfo", F) ||
      !hasSSE2(F) || F.hasFnAttribute(Attribute::StrictFP))
    return "";
  FastPath B(Call);
  requireDecimalPoint(B);
  DecimalReader Text(B, Call.getArgOperand(0));
  Value *IsNegative = Text.skip('-'), *Whole = Text.readDigits();
  Text.skip('.');
  Value *Places = Text.readDigits();
  Value *Further = B.CreateSub(B.CreateAdd(Whole, Places), B.getInt64(1));
  B.require(B.CreateICmpULT(Further, B.getInt64(SafeDigits)), 19);
  B.require(B.CreateICmpULE(Text.Number, B.getInt64(1ULL << 53)), 9);
  // An exponent or a hexadecimal number may follow.
  Value *Next = B.CreateOr(Text.peek(), 'a' - 'A');
  B.require(B.CreateICmpNE(Next, B.getInt8('e')), 19);
  B.require(B.CreateICmpNE(Next, B.getInt8('x')), 999);

  std::array<double, SafeDigits + 1> Powers = {1};
  for (unsigned I = 1; I <= SafeDigits; ++I)
    Powers[I] = 10 * Powers[I - 1];
  Type *Double = Call.getType();
  Constant *Table = B.constant(ConstantDataArray::get(B.getContext(), Powers),
                               "powers_of_ten");
  Value *Digits = B.CreateSIToFP(Text.Number, Double);
  Digits = B.CreateSelect(IsNegative, B.CreateFNeg(Digits), Digits);
  Value *Scale = B.CreateLoad(Double, B.CreateGEP(Double, Table, Places));
  return finishNumber(B, Call, Text.At, B.CreateFDiv(Digits, Scale));
}

ArrayRef<LibraryPath> pgo::numberPaths() {
  // From version 2.38 on, glibc's header may give the second set of names.
  static constexpr LibraryPath Paths[] = {
      {"atof", "dp", parseReal},
      {"atoi", "ip", parseInteger},
      {"atol", "lp", parseInteger},
      {"strtod", "dpp", parseReal},
      {"strtol", "lppi", parseInteger},
      {"strtoll", "lppi", parseInteger},
      {"strtoul", "lppi", parseInteger},
      {"strtoull", "lppi", parseInteger},
      {"__isoc23_strtol", "lppi", parseInteger},
      {"__isoc23_strtoll", "lppi", parseInteger},
      {"__isoc23_strtoul", "lppi", parseInteger},
      {"__isoc23_strtoull", "lppi", parseInteger}};
  return Paths;
}
