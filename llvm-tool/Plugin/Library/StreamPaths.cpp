//===- StreamPaths.cpp - Fast paths for the streams of libstdc++ ----------===//
//
// To pass one character, the library makes several calls to itself. Where the
// stream has its usual settings and a buffer that will do, all that those come
// to is to move a pointer.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Library/Callees.h"
#include "Plugin/Library/Decimal.h"
#include "Plugin/Library/Paths.h"
#include "Plugin/Library/StdStream.h"
#include "Plugin/Library/StdString.h"

using namespace llvm;
using namespace llvm::pgo;

// Before version 13, the library checks the facet with a dynamic_cast.
static StringRef findClasses(CallBase &Call) {
  FastPath B(Call);
  B.finish(facetOf(B, Call.getArgOperand(0), Facet::Classes));
  return "facet of a locale looked up";
}

template <bool Takes> static StringRef readCharacter(CallBase &Call) {
  StreamPath B(Call);
  Value *From = B.nextInput();
  B.require(B.CreateICmpULT(From, B.endOfInput()), 99);
  Value *Character = B.CreateLoad(B.getInt8Ty(), From);
  if (Takes)
    B.setNextInput(B.at(From, 1));
  B.setCount(Takes);
  if (Call.arg_size() == 1) {
    B.finish(B.CreateZExt(Character, Call.getType()));
  } else {
    B.CreateStore(Character, Call.getArgOperand(1));
    B.finish(B.Stream);
  }
  return "input from a stream's buffer inlined";
}

// Which bit of a class means a space is up to the C library.

static StringRef readWord(CallBase &Call) {
  if (!hasGlibc(*Call.getModule()))
    return "";
  StreamPath B(Call);
  B.requireFlags(B.SkipsSpace, B.SkipsSpace);
  B.requireNoWidth();
  Value *Word = B.skip(B.nextInput(), /*Spaces=*/true);
  Value *End = B.skip(Word, /*Spaces=*/false);
  Value *Count = B.CreatePtrDiff(B.getInt8Ty(), End, Word);
  MemIntrinsic &Copy = StdString(B, Call.getArgOperand(1))
                           .replaceRest(B.getInt64(0), Word, Count);
  B.setNextInput(End);
  B.finish(B.Stream);
  addCopyPath(Copy);
  return "input of a word inlined";
}

template <typename T> static StringRef readNumber(CallBase &Call) {
  if (!hasGlibc(*Call.getModule()))
    return "";
  StreamPath B(Call);
  B.requireFlags(B.SkipsSpace | B.Bases, B.SkipsSpace | B.Decimal);
  B.requireClassic(Facet::NumberInput);
  Value *Start = B.skip(B.nextInput(), /*Spaces=*/true);
  DecimalReader Text(B, Start, B.endOfInput());
  Value *Number =
      Text.readInteger(std::numeric_limits<T>::digits10, std::is_signed_v<T>);
  B.setNextInput(Text.At);
  B.CreateStore(B.CreateTrunc(Number, B.getIntNTy(8 * sizeof(T))),
                Call.getArgOperand(1));
  B.finish(B.Stream);
  return "input of a number inlined";
}

static StringRef finishOutput(StreamPath &B, Value *End) {
  B.setNextOutput(End);
  B.finish(B.Stream);
  return "output to a stream's buffer inlined";
}

static StringRef writeCharacter(CallBase &Call) {
  StreamPath B(Call);
  Value *To = B.requireRoom(B.getInt64(0));
  B.CreateStore(Call.getArgOperand(1), To);
  return finishOutput(B, B.at(To, 1));
}

template <bool Pads> static StringRef writeText(CallBase &Call) {
  // A file's buffer passes a longer text on at once.
  constexpr uint64_t Longest = 255;
  StreamPath B(Call);
  Value *Count = Call.getArgOperand(2);
  B.require(B.CreateICmpULE(Count, B.getInt64(Longest)), 99);
  if (Pads)
    B.requireNoWidth();
  Value *To = B.requireRoom(Count);
  B.requirePlainBuffer();
  CallInst *Copy =
      B.CreateMemCpy(To, Align(1), Call.getArgOperand(1), Align(1), Count);
  StringRef Done = finishOutput(B, B.CreatePtrAdd(To, Count));
  addCopyPath(*cast<MemIntrinsic>(Copy));
  return Done;
}

template <bool IsSigned> static StringRef writeNumber(CallBase &Call) {
  if (!hasGlibc(*Call.getModule()))
    return "";
  StreamPath B(Call);
  B.requireFlags(B.Bases | B.ShowsPlus, B.Decimal);
  B.requireNoWidth();
  B.requireClassic(Facet::NumberOutput);
  Value *To = B.requireRoom(B.getInt64(LongestInteger));
  B.requirePlainBuffer();
  Value *Number =
      B.CreateIntCast(Call.getArgOperand(1), B.getInt64Ty(), IsSigned);
  finishOutput(B, writeInteger(B, To, Number, IsSigned));
  return "output of a number inlined";
}

ArrayRef<LibraryPath> pgo::streamPaths() {
  static constexpr StringLiteral
      ReadWord = "_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_"
                 "RNSt7__cxx1112basic_stringIS4_S5_T1_EE",
      WriteText = "_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_"
                  "ostreamIT_T0_ES6_PKS3_l";
  static constexpr LibraryPath Paths[] = {
      {"_ZSt9use_facetISt5ctypeIcEERKT_RKSt6locale", "pp", findClasses},
      {"_ZNSi3getERc", "ppp", readCharacter<true>},
      {"_ZNSi3getEv", "ip", readCharacter<true>},
      {"_ZNSi4peekEv", "ip", readCharacter<false>},
      {ReadWord, "ppp", readWord},
      {"_ZNSirsERi", "ppp", readNumber<int32_t>},
      {"_ZNSi10_M_extractIjEERSiRT_", "ppp", readNumber<uint32_t>},
      {"_ZNSi10_M_extractIlEERSiRT_", "ppp", readNumber<int64_t>},
      {"_ZNSi10_M_extractImEERSiRT_", "ppp", readNumber<uint64_t>},
      {"_ZNSi10_M_extractIxEERSiRT_", "ppp", readNumber<int64_t>},
      {"_ZNSo3putEc", "ppc", writeCharacter},
      {"_ZNSo5writeEPKcl", "pppl", writeText<false>},
      {WriteText, "pppl", writeText<true>},
      {"_ZNSolsEi", "ppi", writeNumber<true>},
      {"_ZNSo9_M_insertIlEERSoT_", "ppl", writeNumber<true>},
      {"_ZNSo9_M_insertImEERSoT_", "ppl", writeNumber<false>},
      {"_ZNSo9_M_insertIxEERSoT_", "ppl", writeNumber<true>},
      {"_ZNSo9_M_insertIyEERSoT_", "ppl", writeNumber<false>}};
  return Paths;
}
