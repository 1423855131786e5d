//===- StdStream.cpp - Code that works on a stream of libstdc++ -----------===//

#include "Plugin/Library/StdStream.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
// Offsets in a stream, its virtual base, its buffer, and their vtables.
enum StreamField { LastCount = 8 };
enum BaseField {
  Width = 16,
  Format = 24,
  State = 32,
  OwnLocale = 208,
  Tie = 216,
  OwnBuffer = 232,
  OwnFacets = 240
};
enum BufferField { NextIn = 16, EndIn = 24, NextOut = 40, EndOut = 48 };
enum VtableField { BaseOffset = -24, WriteMany = 96 };
// Offsets in what a locale points to, and in its std::ctype<char>.
enum LocaleField { AllFacets = 8, ClassTable = 48 };
} // namespace

Value *pgo::facetOf(FlowBuilder &B, Value *Locale, Facet Which) {
  static constexpr StringLiteral Ids[] = {
      "_ZNSt5ctypeIcE2idE",
      "_ZNSt7num_putIcSt19ostreambuf_iteratorIcSt11char_traitsIcEEE2idE",
      "_ZNSt7num_getIcSt19istreambuf_iteratorIcSt11char_traitsIcEEE2idE"};
  Type *Pointer = B.getPtrTy(), *Word = B.getInt64Ty();
  // An id counts from 1.
  Value *Id = B.CreateLoad(
      Word, B.module().getOrInsertGlobal(Ids[to_underlying(Which)], Word));
  Value *All = B.field(Pointer, B.CreateLoad(Pointer, Locale), AllFacets);
  return B.field(Pointer, B.CreateGEP(Pointer, All, Id), -8);
}

StreamPath::StreamPath(CallBase &Call)
    : FastPath(Call), Stream(Call.getArgOperand(0)) {
  Base =
      CreatePtrAdd(Stream, field(getInt64Ty(), pointer(Stream, 0), BaseOffset));
  require(CreateIsNull(field(getInt32Ty(), Base, State)), 99);
  require(CreateIsNull(pointer(Base, Tie)), 99);
  // A stream that has no buffer is not good.
  Buffer = pointer(Base, OwnBuffer);
}

void StreamPath::requireFlags(uint32_t Flags, uint32_t Set) {
  Value *Own = CreateAnd(field(getInt32Ty(), Base, Format), Flags);
  require(CreateICmpEQ(Own, getInt32(Set)), 99);
}

void StreamPath::requireNoWidth() {
  require(CreateIsNull(field(getInt64Ty(), Base, Width)), 19);
}

Value *StreamPath::facet(Facet Which) {
  Value *Own = pointer(Base, OwnFacets + 8 * to_underlying(Which));
  require(CreateICmpEQ(Own, facetOf(*this, at(Base, OwnLocale), Which)), 999);
  return Own;
}

void StreamPath::requireClassic(Facet Used) {
  CallInst *Classic = CreateCall(
      module().getOrInsertFunction("_ZNSt6locale7classicEv", getPtrTy()));
  // With a stream in existence, it has nothing left to set up.
  Classic->setDoesNotThrow();
  Classic->setOnlyReadsMemory();
  Value *Own = pointer(Base, OwnLocale);
  require(CreateICmpEQ(Own, pointer(Classic, 0)), 99);
  facet(Used);
}

Value *StreamPath::nextInput() { return pointer(Buffer, NextIn); }

Value *StreamPath::endOfInput() { return pointer(Buffer, EndIn); }

Value *StreamPath::skip(Value *From, bool Spaces) {
  constexpr uint16_t Space = 0x2000;
  if (!Classes)
    Classes = pointer(facet(Facet::Classes), ClassTable);
  Value *End = endOfInput();
  PHINode *At = loop(From).front();
  require(CreateICmpULT(At, End), 99);
  Value *Character = CreateZExt(CreateLoad(getInt8Ty(), At), getInt64Ty());
  Value *Class =
      CreateLoad(getInt16Ty(), CreateGEP(getInt16Ty(), Classes, Character));
  Value *IsSpace = CreateIsNotNull(CreateAnd(Class, Space));
  repeatIf(Spaces ? IsSpace : CreateNot(IsSpace), Spaces ? 1 : 5, At,
           at(At, 1));
  return At;
}

void StreamPath::setNextInput(Value *Next) {
  CreateStore(Next, at(Buffer, NextIn));
}

void StreamPath::setCount(uint64_t Count) {
  CreateStore(getInt64(Count), at(Stream, LastCount));
}

Value *StreamPath::requireRoom(Value *Count) {
  requireFlags(UnitBuffered, 0);
  Value *Next = pointer(Buffer, NextOut);
  Value *Room = CreatePtrDiff(getInt8Ty(), pointer(Buffer, EndOut), Next);
  require(CreateICmpSGT(Room, Count), 99);
  return Next;
}

void StreamPath::requirePlainBuffer() {
  Value *Own = pointer(pointer(Buffer, 0), WriteMany);
  auto Is = [&](StringRef Symbol) {
    FunctionCallee Known = module().getOrInsertFunction(
        Symbol, getInt64Ty(), getPtrTy(), getPtrTy(), getInt64Ty());
    return CreateICmpEQ(Own, Known.getCallee());
  };
  Value *IsFile = Is("_ZNSt13basic_filebufIcSt11char_traitsIcEE6xsputnEPKcl");
  Value *IsBasic =
      Is("_ZNSt15basic_streambufIcSt11char_traitsIcEE6xsputnEPKcl");
  require(CreateOr(IsFile, IsBasic), 99);
}

void StreamPath::setNextOutput(Value *Next) {
  CreateStore(Next, at(Buffer, NextOut));
}
