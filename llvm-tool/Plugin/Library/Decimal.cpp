//===- Decimal.cpp - Code that reads and writes decimal numbers -----------===//

#include "Plugin/Library/Decimal.h"

using namespace llvm;
using namespace llvm::pgo;

Value *DecimalReader::peek() {
  if (End)
    B.require(B.CreateICmpULT(At, End), 99);
  return B.CreateLoad(B.getInt8Ty(), At);
}

Value *DecimalReader::skip(char Character) {
  Value *Found = B.CreateICmpEQ(peek(), B.getInt8(Character));
  At = B.CreatePtrAdd(At, B.CreateZExt(Found, B.getInt64Ty()));
  return Found;
}

Value *DecimalReader::readDigits() {
  Value *Start = At;
  SmallVector<PHINode *> State = B.loop({At, Number});
  At = State[0];
  Number = State[1];
  Value *Digit =
      B.CreateSub(B.CreateZExt(peek(), B.getInt64Ty()), B.getInt64('0'));
  B.when(B.CreateICmpULT(Digit, B.getInt64(10)), 4, [&] {
    Value *More = B.CreateAdd(B.CreateMul(Number, B.getInt64(10)), Digit);
    B.repeat(State, {B.at(At, 1), More});
  });
  return B.CreatePtrDiff(B.getInt8Ty(), At, Start);
}

Value *DecimalReader::readInteger(unsigned MostDigits, bool MayBeNegative) {
  Value *IsNegative = MayBeNegative ? skip('-') : B.getFalse();
  Value *Further = B.CreateSub(readDigits(), B.getInt64(1));
  B.require(B.CreateICmpULT(Further, B.getInt64(MostDigits)), 99);
  return B.CreateSelect(IsNegative, B.CreateNeg(Number), Number);
}

Value *pgo::writeInteger(FlowBuilder &B, Value *To, Value *Number,
                         bool IsSigned) {
  Value *Ten = B.getInt64(10);
  if (IsSigned) {
    // Without a sign, the first digit takes its place.
    B.CreateStore(B.getInt8('-'), To);
    To = B.CreatePtrAdd(To, B.CreateLShr(Number, 63));
    Number = B.CreateBinaryIntrinsic(Intrinsic::abs, Number, B.getFalse());
  }
  SmallVector<PHINode *> State = B.loop({To, Number});
  Value *End = B.at(State[0], 1);
  B.repeatIf(B.CreateICmpUGE(State[1], Ten), 3, State,
             {End, B.CreateUDiv(State[1], Ten)});

  State = B.loop({End, Number});
  Value *At = B.at(State[0], -1);
  Value *Digit = B.CreateTrunc(B.CreateURem(State[1], Ten), B.getInt8Ty());
  B.CreateStore(B.CreateOr(Digit, '0'), At);
  B.repeatIf(B.CreateICmpNE(At, To), 3, State,
             {At, B.CreateUDiv(State[1], Ten)});
  return End;
}
