//===- ComparisonPaths.cpp - Fast paths for memcmp, strcmp and memchr -----===//
//
// C fixes only the sign of a comparison. Ours give the difference of the first
// two bytes that differ, as the libraries do.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Library/Callees.h"
#include "Plugin/Library/Paths.h"
#include "Plugin/Library/Results.h"
#include "Plugin/Library/Sizes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// Bytes from the same places of the two sides, with the first one lowest.
struct Words {
  Value *Left, *Right;
};
} // namespace

/// Joins the pieces of both sides of \p Call into as few words as hold them.
static SmallVector<Words> gather(FastPath &B, CallBase &Call, unsigned Width,
                                 ArrayRef<Value *> Offsets) {
  SmallVector<Words> Parts;
  unsigned Step = std::min(Width, 8U), Gathered = 0;
  for (Value *Offset : Offsets) {
    for (unsigned Done = 0; Done < Width; Done += Step, Gathered += Step) {
      if (Gathered % 8 == 0)
        Parts.push_back({B.getInt64(0), B.getInt64(0)});
      auto Add = [&](Value *&Word, unsigned Side) {
        Value *Piece = B.CreateFreeze(
            B.loadUnaligned(B.getIntNTy(8 * Step),
                            B.at(Call.getArgOperand(Side), Done), Offset));
        Piece =
            B.CreateShl(B.CreateZExt(Piece, B.getInt64Ty()), Gathered % 8 * 8);
        Word = B.CreateOr(Piece, Word);
      };
      Add(Parts.back().Left, 0);
      Add(Parts.back().Right, 1);
    }
  }
  return Parts;
}

static Value *anyDifference(FastPath &B, ArrayRef<Words> Parts) {
  Value *Bits = B.getInt64(0);
  for (auto [Left, Right] : Parts)
    Bits = B.CreateOr(B.CreateXor(Left, Right), Bits);
  return B.CreateZExt(B.CreateIsNotNull(Bits), B.getInt32Ty());
}

static Value *firstDifference(FastPath &B, ArrayRef<Words> Parts) {
  Words First = Parts.back();
  for (auto [Left, Right] : reverse(Parts.drop_back())) {
    Value *Differs = B.CreateICmpNE(Left, Right);
    First = {B.CreateSelect(Differs, Left, First.Left),
             B.CreateSelect(Differs, Right, First.Right)};
  }
  // Of equal words, any byte will do.
  Value *Bits = B.CreateOr(B.CreateXor(First.Left, First.Right), 1ULL << 63);
  Value *Shift = B.CreateAnd(
      B.CreateBinaryIntrinsic(Intrinsic::cttz, Bits, B.getTrue()), 56);
  auto Byte = [&](Value *Word) {
    return B.CreateAnd(B.CreateTrunc(B.CreateLShr(Word, Shift), B.getInt32Ty()),
                       255);
  };
  Value *Left = Byte(First.Left);
  return B.CreateSub(Left, Byte(First.Right));
}

static Value *differenceOfFirstBytes(FastPath &B, CallBase &Call) {
  if (Call.arg_size() > 2)
    B.require(B.CreateIsNotNull(Call.getArgOperand(2)), 99);
  auto First = [&](unsigned Side) {
    return B.CreateZExt(B.CreateLoad(B.getInt8Ty(), Call.getArgOperand(Side)),
                        Call.getType());
  };
  Value *Left = First(0);
  return B.CreateFreeze(B.CreateSub(Left, First(1)));
}

// Of a text whose end is not known, no more can be read.
static StringRef compareFirstByte(CallBase &Call) {
  BranchProbability Differs = chanceOfZero(Call).getCompl();
  if (Differs < BranchProbability(1, 5))
    return "";
  FastPath B(Call);
  Value *Difference = differenceOfFirstBytes(B, Call);
  B.require(B.CreateIsNotNull(Difference), Differs * BranchProbability(3, 4));
  B.finish(Difference);
  return "comparison of the first byte inlined";
}

static StringRef compareFewBytes(CallBase &Call) {
  Value *Size = Call.getArgOperand(2);
  // The optimizer turns calls of memcmp into calls of bcmp.
  if (isa<Constant>(Size) || !isFromLibrary("memcmp", *Call.getFunction()))
    return "";
  Sizes Seen(Call, 32);
  if (!Seen.areOftenSmall() || Call.getDataLayout().isBigEndian())
    return compareFirstByte(Call);
  bool NeedsOrder = !isOnlyUsedInZeroEqualityComparison(&Call);
  BranchProbability Differs = chanceOfZero(Call).getCompl();
  FastPath B(Call);
  // A search branches on the order, which this settles soonest.
  if (NeedsOrder) {
    Value *Difference = differenceOfFirstBytes(B, Call);
    B.finishIf(B.CreateIsNotNull(Difference), Differs * BranchProbability(3, 4),
               Difference);
  }
  Seen.cover(B, Size, [&](unsigned Width, ArrayRef<Value *> Offsets) {
    SmallVector<Words> Parts = gather(B, Call, Width, Offsets);
    B.finish(NeedsOrder ? firstDifference(B, Parts) : anyDifference(B, Parts));
  });
  B.giveUp();
  return "comparison of a few bytes inlined";
}

/// If \p Size is the distance from \p Text to a pointer that is in bounds of an
/// object, returns the address in that object which the pointer is an offset
/// from.
static Value *startOfRange(Value *Text, Value *Size) {
  using namespace PatternMatch;
  Value *End;
  if (!match(Size,
             m_Sub(m_PtrToInt(m_Value(End)), m_PtrToInt(m_Specific(Text)))))
    return nullptr;
  auto *Offset = dyn_cast<GEPOperator>(End);
  return Offset && Offset->isInBounds() && End->getType() == Text->getType()
             ? Offset->getPointerOperand()
             : nullptr;
}

// memchr stops at a match, so its size may reach beyond the object, and says
// nothing of what can be read. A pointer to the end of the text does.
static StringRef searchFewBytes(CallBase &Call) {
  constexpr uint64_t PageSize = 4096, Width = 16;
  Value *Text = Call.getArgOperand(0), *Size = Call.getArgOperand(2);
  Value *Start = startOfRange(Text, Size);
  // Elsewhere than on x86 a vector's mask is dear, and memory may be tagged.
  if (!Start || !hasSSE2(*Call.getFunction()))
    return "";
  FastPath B(Call);
  Value *Address = B.CreatePtrToInt(Text, B.getInt64Ty());
  // One test does for both ends, as an offset before the start wraps around.
  Value *Offset = B.CreateSub(Address, B.CreatePtrToInt(Start, B.getInt64Ty()));
  Value *Places = B.CreateBinaryIntrinsic(
      Intrinsic::smax,
      B.CreateSub(B.CreateAdd(Offset, Size), B.getInt64(Width - 1)),
      B.getInt64(0));
  B.require(B.CreateICmpULT(Offset, Places), 4);
  // The rest of a mapping may be protected, or lie beyond the end of its file.
  Value *InPage = B.CreateAnd(Address, PageSize - 1);
  B.require(B.CreateICmpULE(InPage, B.getInt64(PageSize - Width)), 99);
  Value *Wanted = B.CreateVectorSplat(
      Width, B.CreateTrunc(Call.getArgOperand(1), B.getInt8Ty()));
  Value *Bytes = B.CreateAlignedLoad(Wanted->getType(), Text, Align(1));
  Value *Matches = B.CreateZExt(
      B.CreateBitCast(B.CreateFreeze(B.CreateICmpEQ(Bytes, Wanted)),
                      B.getInt16Ty()),
      B.getInt64Ty());
  B.require(B.CreateIsNotNull(Matches), 2);
  B.finish(B.CreatePtrAdd(
      Text, B.CreateBinaryIntrinsic(Intrinsic::cttz, Matches, B.getTrue())));
  return "search of the first 16 bytes inlined";
}

ArrayRef<LibraryPath> pgo::comparisonPaths() {
  static constexpr LibraryPath Paths[] = {
      {"bcmp", "ippl", compareFewBytes},
      {"memchr", "ppil", searchFewBytes},
      {"memcmp", "ippl", compareFewBytes},
      {"strcmp", "ipp", compareFirstByte},
      {"strncmp", "ippl", compareFirstByte}};
  return Paths;
}
