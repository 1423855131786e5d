//===- FunctionLists.cpp - Which functions a source file has --------------===//

#include "Driver/FunctionLists.h"
#include "Driver/ObjectFiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;
using namespace llvm::pgo;

/// The program calls the others of its own accord.
static bool isInProfileInterface(StringRef Symbol) {
  return Symbol.consume_front("__llvm_profile_") &&
         !Symbol.starts_with("instrument_") && Symbol != "runtime";
}

/// The symbol in a line such as: define internal i32 @"\01name"(i32 %0) {
static std::string symbolIn(StringRef Line) {
  StringRef Rest = Line.split('@').second;
  if (!Rest.consume_front("\""))
    return Rest.split('(').first.str();
  std::string Symbol;
  Rest.consume_front("\\01");
  for (Rest = Rest.split('"').first; !Rest.empty();) {
    bool IsEscape = Rest[0] == '\\' && Rest.size() > 2;
    Symbol += IsEscape ? hexFromNibbles(Rest[1], Rest[2]) : Rest[0];
    Rest = Rest.drop_front(IsEscape ? 3 : 1);
  }
  return Symbol;
}

void pgo::listFunctionsInIR(StringRef IR, Notes &To) {
  for (StringRef Line : split(IR, '\n')) {
    if (Line.starts_with("declare "))
      To.CallsRuntime |= isInProfileInterface(symbolIn(Line));
    if (!Line.consume_front("define "))
      continue;
    StringRef Linkage = Line.split(' ').first;
    if (Linkage == "internal" || Linkage == "private")
      To.Locals.push_back(symbolIn(Line));
    else if (Linkage.starts_with("linkonce") || Linkage.starts_with("weak") ||
             Linkage == "available_externally")
      To.Shared.push_back(symbolIn(Line));
    else
      To.Globals.push_back(symbolIn(Line));
  }
}

Error pgo::listCountedFunctions(MemoryBufferRef Object, Notes &To) {
  ObjectSummary Summary(Object);
  To.CallsRuntime = any_of(Summary.Undefined, isInProfileInterface);
  // Only the counters that files share have symbols, perhaps with a checksum.
  StringSet<> Shared;
  for (StringRef Symbol : Summary.Defined)
    if (Symbol.consume_front(getInstrProfCountersVarPrefix()))
      Shared.insert_range(ArrayRef{Symbol, Symbol.rsplit('.').first});
  return readAndDecodeStrings(sectionOf(Object, "__llvm_prf_names"),
                              [&](StringRef Key) {
                                auto [Unit, Name] = getParsedIRPGOName(Key);
                                (!Unit.empty()           ? To.Locals
                                 : Shared.contains(Name) ? To.Shared
                                                         : To.Globals)
                                    .push_back(Name.str());
                                return Error::success();
                              });
}
