//===- CharacterPaths.cpp - Fast paths for isalpha, tolower and the like --===//
//
// In C, glibc's header makes these look into tables of the thread's locale,
// whose format the Linux Standard Base fixes. In C++, and through a pointer,
// they are calls.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Library/Callees.h"
#include "Plugin/Library/FlowBuilder.h"
#include "Plugin/Library/Paths.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

static bool hasTable(const CallBase &Call, StringRef Locator) {
  return hasGlibc(*Call.getModule()) &&
         isFromLibrary(Locator, *Call.getFunction());
}

/// Loads the \p Entry for the argument of \p Call, from the table whose address
/// is kept where the function \p Locator says.
static Value *lookUp(FastPath &B, CallBase &Call, StringRef Locator,
                     Type *Entry) {
  // The place is the thread's own, and a fiber may move to another thread in
  // any call. So this is lifted out of a loop only if that calls nothing else.
  AttrBuilder Attributes(B.getContext());
  Attributes.addMemoryAttr(MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref))
      .addAttribute(Attribute::NoUnwind)
      .addAttribute(Attribute::WillReturn)
      .addAttribute(Attribute::Speculatable);
  Value *Place = B.CreateCall(B.module().getOrInsertFunction(
      Locator,
      AttributeList::get(B.getContext(), AttributeList::FunctionIndex,
                         Attributes),
      B.getPtrTy()));
  Value *Character = B.CreateFreeze(Call.getArgOperand(0));
  B.require(B.CreateICmpULT(Character, B.getInt32(256)), 999);
  Value *Table = B.CreateLoad(B.getPtrTy(), Place);
  return B.CreateLoad(Entry, B.CreateGEP(Entry, Table, Character));
}

template <uint16_t Class> static StringRef classify(CallBase &Call) {
  // Libraries differ in what they return for true.
  if (!hasTable(Call, "__ctype_b_loc") ||
      !isOnlyUsedInZeroEqualityComparison(&Call))
    return "";
  FastPath B(Call);
  Value *Classes = lookUp(B, Call, "__ctype_b_loc", B.getInt16Ty());
  B.finish(B.CreateZExt(B.CreateAnd(Classes, Class), Call.getType()));
  return "class of a character looked up";
}

static StringRef changeCase(CallBase &Call) {
  std::string Locator =
      ("__ctype_" + Call.getCalledFunction()->getName() + "_loc").str();
  if (!hasTable(Call, Locator))
    return "";
  FastPath B(Call);
  B.finish(lookUp(B, Call, Locator, Call.getType()));
  return "case of a character looked up";
}

ArrayRef<LibraryPath> pgo::characterPaths() {
  static constexpr LibraryPath Paths[] = {
      {"isblank", "ii", classify<0x1>},    {"iscntrl", "ii", classify<0x2>},
      {"ispunct", "ii", classify<0x4>},    {"isalnum", "ii", classify<0x8>},
      {"isupper", "ii", classify<0x100>},  {"islower", "ii", classify<0x200>},
      {"isalpha", "ii", classify<0x400>},  {"isxdigit", "ii", classify<0x1000>},
      {"isspace", "ii", classify<0x2000>}, {"isprint", "ii", classify<0x4000>},
      {"isgraph", "ii", classify<0x8000>}, {"tolower", "ii", changeCase},
      {"toupper", "ii", changeCase}};
  return Paths;
}
