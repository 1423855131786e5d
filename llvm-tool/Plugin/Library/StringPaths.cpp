//===- StringPaths.cpp - Fast paths for std::string -----------------------===//
//
// libstdc++ keeps these members in its shared library. The strings of its older
// ABI and of libc++ have other symbols.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Library/Paths.h"
#include "Plugin/Library/Results.h"
#include "Plugin/Library/StdString.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace llvm::pgo;

static StringRef finishWriting(FastPath &B, StdString &S, Value *Place,
                               Value *Source, Value *Count) {
  MemIntrinsic &Write = S.replaceRest(Place, Source, Count);
  B.finish(S.Object);
  addCopyPath(Write);
  return "writing to a string that has room inlined";
}

static StringRef append(CallBase &Call) {
  FastPath B(Call);
  StdString S(B, Call.getArgOperand(0));
  return finishWriting(B, S, S.Size, Call.getArgOperand(1),
                       Call.getArgOperand(2));
}

static StringRef assign(CallBase &Call) {
  FastPath B(Call);
  StdString S(B, Call.getArgOperand(0));
  StdString Other(B, Call.getArgOperand(1));
  return finishWriting(B, S, B.getInt64(0), Other.Text, Other.Size);
}

// This is also how a text is assigned, and how one character is repeated at the
// end. The callers have checked that what is replaced lies within the string.
static StringRef replaceEnd(CallBase &Call) {
  FastPath B(Call);
  StdString S(B, Call.getArgOperand(0));
  Value *Place = Call.getArgOperand(1);
  Value *End = B.CreateAdd(Place, Call.getArgOperand(2));
  B.require(B.CreateICmpEQ(End, S.Size), 9);
  Value *Source = Call.getArgOperand(3), *Count = Call.getArgOperand(4);
  if (!Source->getType()->isPointerTy())
    std::swap(Source, Count);
  return finishWriting(B, S, Place, Source, Count);
}

// The library measures the literal on each call.
static StringRef compareWithLiteral(CallBase &Call) {
  Value *Literal = Call.getArgOperand(1);
  StringRef Wanted;
  if (!getConstantStringInfo(Literal, Wanted) || Wanted.size() > 32 ||
      !isOnlyUsedInZeroEqualityComparison(&Call))
    return "";
  BranchProbability OtherSize =
      chanceOfZero(Call).getCompl() * BranchProbability(7, 8);
  FastPath B(Call);
  StdString S(B, Call.getArgOperand(0));
  B.finishIf(B.CreateICmpNE(S.Size, B.getInt64(Wanted.size())), OtherSize,
             B.getInt32(1));
  Value *Differs = B.getFalse();
  size_t Width = std::min<size_t>(bit_floor(Wanted.size()), 8);
  for (size_t Done = 0; Done < Wanted.size(); Done += Width) {
    Type *Word = B.getIntNTy(8 * Width);
    Value *Offset = B.getInt64(std::min(Done, Wanted.size() - Width));
    Value *Own = B.loadUnaligned(Word, S.Text, Offset);
    Differs = B.CreateOr(
        B.CreateICmpNE(Own, B.loadUnaligned(Word, Literal, Offset)), Differs);
  }
  B.finish(B.CreateZExt(B.CreateFreeze(Differs), Call.getType()));
  return "equality of a string and a literal inlined";
}

/// A table that has a 1 for each of the \p Count characters at \p Set, if those
/// are known.
static Constant *tableOf(Value *Set, Value *Count) {
  StringRef Characters;
  auto *Known = dyn_cast<ConstantInt>(Count);
  if (!Known || !getConstantStringInfo(Set, Characters, /*TrimAtNul=*/false) ||
      Known->getZExtValue() > Characters.size())
    return nullptr;
  std::array<uint8_t, 256> Table = {};
  for (uint8_t Character : Characters.take_front(Known->getZExtValue()))
    Table[Character] = 1;
  return ConstantDataArray::get(Set->getContext(), Table);
}

// The library calls memchr on the set, for each character of the string.
template <bool Backward, bool InSet> static StringRef findAny(CallBase &Call) {
  Constant *Table = tableOf(Call.getArgOperand(1), Call.getArgOperand(3));
  if (!Table)
    return "";
  Constant *Nowhere = Constant::getAllOnesValue(Call.getType());
  BranchProbability Fails = chanceOf(Call, Nowhere);
  FastPath B(Call);
  StdString S(B, Call.getArgOperand(0));
  Value *Start = Call.getArgOperand(2);
  // Before the first character, and in an empty string, the place wraps around.
  if (Backward)
    Start = B.CreateBinaryIntrinsic(Intrinsic::umin, Start,
                                    B.CreateSub(S.Size, B.getInt64(1)));
  PHINode *Place = B.loop(Start).front();
  B.finishIf(B.CreateICmpUGE(Place, S.Size), Fails / 4, Nowhere);
  Value *Character = B.CreateZExt(
      B.CreateFreeze(B.loadUnaligned(B.getInt8Ty(), S.Text, Place)),
      B.getInt64Ty());
  Value *Entry =
      B.loadUnaligned(B.getInt8Ty(), B.constant(Table, "set"), Character);
  B.finishIf(InSet ? B.CreateIsNotNull(Entry) : B.CreateIsNull(Entry),
             Fails.getCompl() / 4, Place);
  B.repeat(Place, B.CreateAdd(Place, B.getInt64(Backward ? -1 : 1)));
  return "scan of a string for known characters inlined";
}

#define MEMBER(QUALIFIER, REST)                                                \
  "_ZN" QUALIFIER "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE" REST

ArrayRef<LibraryPath> pgo::stringPaths() {
  static constexpr LibraryPath Paths[] = {
      {MEMBER("", "9_M_appendEPKcm"), "pppl", append},
      {MEMBER("", "9_M_assignERKS4_"), "vpp", assign},
      {MEMBER("", "10_M_replaceEmmPKcm"), "ppllpl", replaceEnd},
      {MEMBER("", "14_M_replace_auxEmmmc"), "pplllc", replaceEnd},
      {MEMBER("K", "7compareEPKc"), "ipp", compareWithLiteral},
      {MEMBER("K", "13find_first_ofEPKcmm"), "lppll", findAny<false, true>},
      {MEMBER("K", "17find_first_not_ofEPKcmm"), "lppll",
       findAny<false, false>},
      {MEMBER("K", "12find_last_ofEPKcmm"), "lppll", findAny<true, true>},
      {MEMBER("K", "16find_last_not_ofEPKcmm"), "lppll", findAny<true, false>}};
  return Paths;
}
