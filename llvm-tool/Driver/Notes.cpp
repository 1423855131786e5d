//===- Notes.cpp - What the driver writes down beside an object -----------===//

#include "Driver/Notes.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr std::pair<StringLiteral, std::string Notes::*> Texts[] = {
    {"decision", &Notes::Decision}, {"source", &Notes::Source},
    {"unit", &Notes::Unit},         {"left-alone", &Notes::LeftAloneFor},
    {"options", &Notes::Options},   {"milliseconds", &Notes::Milliseconds}};
static constexpr std::pair<StringLiteral, std::vector<std::string> Notes::*>
    Lists[] = {{"global", &Notes::Globals},
               {"local", &Notes::Locals},
               {"shared", &Notes::Shared},
               {"trace", &Notes::Trace},
               {"shape", &Notes::Shapes}};

static Notes parse(StringRef Lines) {
  Notes Result;
  for (StringRef Line : split(Lines, '\n')) {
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

static void print(const Notes &File, raw_ostream &OS) {
  for (auto [Name, Text] : Texts)
    if (!(File.*Text).empty())
      OS << Name << ' ' << File.*Text << '\n';
  if (File.CallsRuntime)
    OS << "calls-runtime\n";
  for (auto [Name, List] : Lists)
    for (const std::string &Item : File.*List)
      OS << Name << ' ' << Item << '\n';
}

std::string Notes::pathFor(StringRef Object) {
  return (Object + ".pgo-notes").str();
}

std::optional<Notes> Notes::read(StringRef Object) {
  auto File = MemoryBuffer::getFile(pathFor(Object));
  if (!File)
    return std::nullopt;
  return parse((*File)->getBuffer());
}

Error Notes::save(StringRef Object) const {
  return writeFile(pathFor(Object), [&](raw_ostream &OS) {
    print(*this, OS);
    return Error::success();
  });
}

std::vector<Notes> Notes::readEach(ArrayRef<std::string> Objects) {
  std::vector<Notes> Files;
  for (const std::string &Object : Objects)
    if (std::optional<Notes> File = read(Object))
      Files.push_back(std::move(*File));
  return Files;
}

// An empty line ends each file's notes.
std::vector<Notes> Notes::readList(StringRef Path) {
  std::vector<Notes> Files;
  if (auto List = MemoryBuffer::getFile(Path))
    for (StringRef Lines : split((*List)->getBuffer(), "\n\n"))
      if (!Lines.empty())
        Files.push_back(parse(Lines));
  return Files;
}

Error Notes::saveList(StringRef Path, ArrayRef<Notes> Files) {
  std::string Text;
  raw_string_ostream OS(Text);
  for (const Notes &File : Files) {
    print(File, OS);
    OS << '\n';
  }
  return writeFileIfChanged(Path, Text);
}
