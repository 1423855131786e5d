//===- StreamPaths.cpp - Fast paths for the streams of libstdc++ ----------===//
//
// To pass one character, the library makes several calls to itself. Where the
// stream is good, is tied to no other and has a buffer that will do, all that
// those come to is to move a pointer. The ABI fixes the layouts.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Library/Callees.h"
#include "Plugin/Library/Paths.h"
#include "Plugin/Library/StdString.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
// Offsets in a stream, its virtual base, its buffer, and their vtables.
enum StreamField { LastCount = 8 };
enum BaseField {
  Width = 16,
  Flags = 24,
  State = 32,
  Locale = 208,
  Tie = 216,
  Buffer = 232,
  Classifier = 240
};
enum BufferField { NextIn = 16, EndIn = 24, NextOut = 40, EndOut = 48 };
enum VtableField { BaseOffset = -24, WriteMany = 96 };
enum Flag { SkipsSpace = 1 << 12, UnitBuffered = 1 << 13 };
// Offsets in what a locale points to, and in its std::ctype<char>.
enum LocaleField { Facets = 8, ClassTable = 48 };

/// A fast path for the stream that is the call's first argument.
class StreamPath : public FastPath {
public:
  explicit StreamPath(CallBase &Call);

  Value *pointer(Value *Object, int64_t Offset) {
    return field(getPtrTy(), Object, Offset);
  }
  /// Requires more than \p Count bytes from the buffer's \p Next to the end
  /// that follows it, and returns where they start.
  Value *requireMoreThan(Value *Count, BufferField Next);
  void advance(BufferField Next, Value *From, Value *Count) {
    CreateStore(CreatePtrAdd(From, Count), at(Buf, Next));
  }
  Value *has(Flag Wanted) {
    return CreateIsNotNull(CreateAnd(field(getInt32Ty(), Base, Flags), Wanted));
  }
  void requireBuffered() { require(CreateNot(has(UnitBuffered)), 99); }
  void requireNoWidth() {
    require(CreateIsNull(field(getInt64Ty(), Base, Width)), 19);
  }

  Value *Stream, *Base, *Buf;
};
} // namespace

StreamPath::StreamPath(CallBase &Call)
    : FastPath(Call), Stream(Call.getArgOperand(0)) {
  Base =
      CreatePtrAdd(Stream, field(getInt64Ty(), pointer(Stream, 0), BaseOffset));
  require(CreateIsNull(field(getInt32Ty(), Base, State)), 99);
  require(CreateIsNull(pointer(Base, Tie)), 99);
  // A stream that has no buffer is not good.
  Buf = pointer(Base, Buffer);
}

Value *StreamPath::requireMoreThan(Value *Count, BufferField Next) {
  Value *From = pointer(Buf, Next);
  Value *End = pointer(Buf, Next == NextIn ? EndIn : EndOut);
  require(CreateICmpSGT(CreatePtrDiff(getInt8Ty(), End, From), Count), 99);
  return From;
}

template <bool Takes> static StringRef readCharacter(CallBase &Call) {
  StreamPath B(Call);
  Value *From = B.requireMoreThan(B.getInt64(0), NextIn);
  Value *Character = B.CreateLoad(B.getInt8Ty(), From);
  if (Takes)
    B.advance(NextIn, From, B.getInt64(1));
  B.CreateStore(B.getInt64(Takes), B.at(B.Stream, LastCount));
  if (Call.arg_size() == 1) {
    B.finish(B.CreateZExt(Character, Call.getType()));
  } else {
    B.CreateStore(Character, Call.getArgOperand(1));
    B.finish(B.Stream);
  }
  return "input from a stream's buffer inlined";
}

/// Every locale has a std::ctype<char>. Its place among the facets is one less
/// than the number in its id.
static Value *classifierOf(FastPath &B, Value *LocaleAt) {
  Type *Pointer = B.getPtrTy(), *Word = B.getInt64Ty();
  Value *Id = B.CreateLoad(
      Word, B.module().getOrInsertGlobal("_ZNSt5ctypeIcE2idE", Word));
  Value *All = B.field(Pointer, B.CreateLoad(Pointer, LocaleAt), Facets);
  return B.CreateLoad(
      Pointer, B.CreateGEP(Pointer, All, B.CreateSub(Id, B.getInt64(1))));
}

// Before version 13, the library checks the facet with a dynamic_cast.
static StringRef findClassifier(CallBase &Call) {
  FastPath B(Call);
  B.finish(classifierOf(B, Call.getArgOperand(0)));
  return "facet of a locale looked up";
}

static StringRef readWord(CallBase &Call) {
  // The classes are those of the C library.
  if (!hasGlibc(*Call.getModule()))
    return "";
  constexpr uint16_t Space = 0x2000;
  StreamPath B(Call);
  B.require(B.has(SkipsSpace), 99);
  B.requireNoWidth();
  // The library skips by the stream's facet, and stops by that of its locale.
  Value *Facet = B.pointer(B.Base, Classifier);
  B.require(B.CreateICmpEQ(Facet, classifierOf(B, B.at(B.Base, Locale))), 99);
  Value *Table = B.pointer(Facet, ClassTable), *End = B.pointer(B.Buf, EndIn);
  auto Skip = [&](Value *From, bool Spaces, Odds More) {
    PHINode *At = B.loop(From).front();
    B.require(B.CreateICmpULT(At, End), 99);
    Value *Character =
        B.CreateZExt(B.CreateLoad(B.getInt8Ty(), At), B.getInt64Ty());
    Value *Classes = B.CreateLoad(
        B.getInt16Ty(), B.CreateGEP(B.getInt16Ty(), Table, Character));
    Value *IsSpace = B.CreateIsNotNull(B.CreateAnd(Classes, Space));
    B.repeatIf(Spaces ? IsSpace : B.CreateNot(IsSpace), More, At, B.at(At, 1));
    return At;
  };
  Value *Word = Skip(B.pointer(B.Buf, NextIn), /*Spaces=*/true, 1);
  Value *Count =
      B.CreatePtrDiff(B.getInt8Ty(), Skip(Word, /*Spaces=*/false, 5), Word);
  MemIntrinsic &Copy = StdString(B, Call.getArgOperand(1))
                           .replaceRest(B.getInt64(0), Word, Count);
  B.advance(NextIn, Word, Count);
  B.finish(B.Stream);
  addCopyPath(Copy);
  return "input of a word inlined";
}

static constexpr StringLiteral Written = "output to a stream's buffer inlined";

static StringRef writeCharacter(CallBase &Call) {
  StreamPath B(Call);
  B.requireBuffered();
  Value *To = B.requireMoreThan(B.getInt64(0), NextOut);
  B.CreateStore(Call.getArgOperand(1), To);
  B.advance(NextOut, To, B.getInt64(1));
  B.finish(B.Stream);
  return Written;
}

/// Whether the buffer takes a short text as those of strings and files do,
/// which is for a virtual function to say.
static Value *writesPlainly(StreamPath &B) {
  Value *Own = B.pointer(B.pointer(B.Buf, 0), WriteMany);
  auto Is = [&](StringRef Symbol) {
    FunctionCallee Known = B.module().getOrInsertFunction(
        Symbol, B.getInt64Ty(), B.getPtrTy(), B.getPtrTy(), B.getInt64Ty());
    return B.CreateICmpEQ(Own, Known.getCallee());
  };
  Value *IsBasic =
      Is("_ZNSt15basic_streambufIcSt11char_traitsIcEE6xsputnEPKcl");
  return B.CreateOr(
      IsBasic, Is("_ZNSt13basic_filebufIcSt11char_traitsIcEE6xsputnEPKcl"));
}

template <bool Pads> static StringRef writeText(CallBase &Call) {
  // A file's buffer passes a longer text on at once.
  constexpr uint64_t Longest = 255;
  StreamPath B(Call);
  Value *Count = Call.getArgOperand(2);
  B.require(B.CreateICmpULE(Count, B.getInt64(Longest)), 99);
  B.requireBuffered();
  if (Pads)
    B.requireNoWidth();
  Value *To = B.requireMoreThan(Count, NextOut);
  B.require(writesPlainly(B), 99);
  CallInst *Copy =
      B.CreateMemCpy(To, Align(1), Call.getArgOperand(1), Align(1), Count);
  B.advance(NextOut, To, Count);
  B.finish(B.Stream);
  addCopyPath(*cast<MemIntrinsic>(Copy));
  return Written;
}

ArrayRef<LibraryPath> pgo::streamPaths() {
  static constexpr LibraryPath Paths[] = {
      {"_ZNSi3getERc", "ppp", readCharacter<true>},
      {"_ZNSi3getEv", "ip", readCharacter<true>},
      {"_ZNSi4peekEv", "ip", readCharacter<false>},
      {"_ZStrsIcSt11char_traitsIcESaIcEERSt13basic_istreamIT_T0_ES7_RNSt7__"
       "cxx1112"
       "basic_stringIS4_S5_T1_EE",
       "ppp", readWord},
      {"_ZSt9use_facetISt5ctypeIcEERKT_RKSt6locale", "pp", findClassifier},
      {"_ZNSo3putEc", "ppc", writeCharacter},
      {"_ZNSo5writeEPKcl", "pppl", writeText<false>},
      {"_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_"
       "PKS3_l",
       "pppl", writeText<true>}};
  return Paths;
}
