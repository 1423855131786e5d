//===- ConfigureTrace.cpp - The paths that CMake code names ---------------===//

#include "Builders/Nested/ConfigureTrace.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

std::vector<std::string> pgo::traceOptions(StringRef File) {
  return {"--trace-expand", "--trace-format=json-v1",
          ("--trace-redirect=" + File).str()};
}

/// Commands that only compute paths do not count.
static std::optional<PathUse> useBy(StringRef Command, StringRef Line) {
  if (Command == "include")
    return PathUse::Read;
  if (Command == "if" || Command == "elseif")
    return Line.contains("\"EXISTS\"") || Line.contains("\"IS_DIRECTORY\"")
               ? std::optional(PathUse::Read)
               : std::nullopt;
  if ((Command == "file" && Line.contains("[\"GLOB_RECURSE\"")) ||
      (Command == "install" && Line.contains("[\"DIRECTORY\"")))
    return PathUse::Gathered;
  if (Command == "file")
    return Line.contains("[\"READ\"") || Line.contains("[\"STRINGS\"")
               ? PathUse::Read
               : PathUse::Other;
  if (Command.ends_with("include_directories"))
    return PathUse::Searched;
  if (Command.starts_with("add_custom_"))
    return PathUse::InCommand;
  for (StringRef Start : {"add_", "target_", "link_", "find_", "try_", "aux_",
                          "configure_file", "execute_process"})
    if (Command.starts_with(Start))
      return PathUse::Other;
  return std::nullopt;
}

/// Calls \p Take for what follows each \p Prefix in \p Text, up to one of the
/// characters \p Ends. It may end at a space too, or hold some.
static void findPrefixed(StringRef Text, StringRef Prefix, StringRef Ends,
                         function_ref<void(StringRef)> Take) {
  for (size_t At = 0; (At = Text.find(Prefix, At)) != StringRef::npos;
       At += Prefix.size()) {
    StringRef Path =
        Text.slice(At, Text.find_first_of(Ends, At + Prefix.size()));
    Take(Path);
    if (size_t Space = Path.rfind(' ');
        Space != StringRef::npos && Space > Prefix.size())
      Take(Path.take_front(Path.find(' ', Prefix.size())));
  }
}

void pgo::readTrace(StringRef File, StringRef Prefix,
                    function_ref<void(StringRef, PathUse)> Take) {
  auto Trace = MemoryBuffer::getFile(File);
  if (!Trace)
    return;
  std::string Directory;
  StringSet<> Seen;
  for (StringRef Line : split((*Trace)->getBuffer(), '\n')) {
    // Most lines are not worth parsing.
    std::string Command =
        Line.rsplit(R"("cmd":")").second.split('"').first.lower();
    std::optional<PathUse> Use = useBy(Command, Line);
    if (!Use && !Line.contains("/CMakeLists.txt\""))
      continue;
    std::optional<json::Value> Call = expectedToOptional(json::parse(Line));
    const json::Object *Fields = Call ? Call->getAsObject() : nullptr;
    const json::Array *Args = Fields ? Fields->getArray("args") : nullptr;
    if (!Args)
      continue;
    StringRef ListFile = Fields->getString("file").value_or("");
    if (ListFile.consume_back("/CMakeLists.txt"))
      Directory = ListFile;
    if (!Use)
      continue;
    auto TakeOnce = [&](StringRef Path) {
      if (Seen.insert((Twine(int(*Use)) + Path).str()).second)
        Take(Path, *Use);
    };
    StringRef Before;
    for (const json::Value &Arg : *Args) {
      StringRef List = Arg.getAsString().value_or("");
      if (Command == "install" && List == "DESTINATION")
        break;
      if (std::exchange(Before, List) == "RELATIVE")
        continue;
      for (StringRef Word : split(List, ';')) {
        findPrefixed(Word, Prefix, ">\"\n", TakeOnce);
        if (Word == ".." || Word.starts_with("../") ||
            (Use == PathUse::Gathered && !Word.starts_with("/") &&
             (Word.starts_with(".") || Word.contains('*'))))
          TakeOnce(pathIn(Directory, Word));
      }
    }
  }
}

void pgo::findPathsInMessage(StringRef Line, StringRef Prefix,
                             function_ref<void(StringRef)> Take) {
  // As in "a.c:1:10: fatal error: '../a.h' file not found".
  StringRef Quoted = Line.split('\'').second.split('\'').first;
  findPrefixed(Line, Prefix, ":'\"", [&](StringRef Path) {
    Take(Path);
    if (Quoted.starts_with("../"))
      Take(pathIn(sys::path::parent_path(Path), Quoted));
  });
}
