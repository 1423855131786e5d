//===- Notes.cpp - What the driver writes down beside an object -----------===//

#include "Driver/Notes.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr StringLiteral Suffix = ".pgo-notes";

static constexpr std::pair<StringLiteral, std::string Notes::*> Texts[] = {
    {"decision", &Notes::Decision},
    {"source", &Notes::Source},
    {"unit", &Notes::Unit},
    {"left-alone", &Notes::LeftAloneFor}};
static constexpr std::pair<StringLiteral, std::vector<std::string> Notes::*>
    Lists[] = {{"global", &Notes::Globals},
               {"local", &Notes::Locals},
               {"shared", &Notes::Shared},
               {"trace", &Notes::Trace}};

std::optional<Notes> Notes::read(StringRef Object) {
  auto File = MemoryBuffer::getFile(Object + Suffix);
  if (!File)
    return std::nullopt;
  Notes Result;
  for (StringRef Line : split((*File)->getBuffer(), '\n')) {
    auto [Keyword, Rest] = Line.split(' ');
    for (auto [Name, Text] : Texts)
      if (Name == Keyword)
        Result.*Text = Rest;
    Result.CallsRuntime |= Keyword == "calls-runtime";
    for (auto [Name, List] : Lists)
      if (Name == Keyword)
        (Result.*List).push_back(Rest.str());
  }
  return Result;
}

Error Notes::save(StringRef Object) const {
  return writeFile(Object + Suffix, [&](raw_ostream &OS) {
    for (auto [Name, Text] : Texts)
      if (!(this->*Text).empty())
        OS << Name << ' ' << this->*Text << '\n';
    if (CallsRuntime)
      OS << "calls-runtime\n";
    for (auto [Name, List] : Lists)
      for (const std::string &Item : this->*List)
        OS << Name << ' ' << Item << '\n';
    return Error::success();
  });
}
