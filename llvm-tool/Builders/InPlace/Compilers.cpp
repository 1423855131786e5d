//===- Compilers.cpp - Which clang builds a project in place --------------===//

#include "Builders/InPlace/Compilers.h"
#include "Builders/InPlace/Shims.h"
#include "Driver/BuildCommand.h"
#include "Driver/Toolchain.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace llvm::pgo;

/// The other of clang and clang++, which lies beside \p Path.
static std::string withName(StringRef Path, bool ForCXX) {
  auto [Before, After] = sys::path::filename(Path).rsplit("clang");
  After.consume_front("++");
  std::string Other = pathIn(sys::path::parent_path(Path),
                             Before + (ForCXX ? "clang++" : "clang") + After);
  return sys::fs::can_execute(Other) ? Other : Path.str();
}

Expected<Compilers> Compilers::named(ArrayRef<std::string> Words) {
  Words = Words.drop_front(countLaunchers(Words));
  ErrorOr<std::string> Found = sys::findProgramByName(Words.front());
  if (!Found)
    return makeFileError(Words.front(), "not in PATH", "check CC and CXX");
  std::string Path = absolutePath(*Found);
  Compilers Result;
  Result.Paths = {withName(Path, false), withName(Path, true)};
  Result.Command = Words;
  Result.Command.front() = Result.Paths.front();
  if (Error E = Toolchain(Result.Command).checkCompiler().takeError())
    return E;
  return Result;
}

Expected<Compilers> Compilers::choose(ArrayRef<std::string *> Commands) {
  std::vector<std::string> Values;
  for (const std::string *Command : Commands)
    for (StringRef Word : splitResponseFile(*Command))
      if (Word.consume_front("CC=") || Word.consume_front("CXX="))
        Values.emplace_back(Word);
  for (StringRef Variable : {"CC", "CXX"})
    Values.push_back(sys::Process::GetEnv(Variable).value_or(""));
  auto Value = find_if(Values, [](StringRef Text) {
    return Text.contains("clang") && !Text.contains('$');
  });
  std::vector<std::string> Words;
  if (Value != Values.end())
    Words = splitResponseFile(*Value);
  else if (Error E = Toolchain::findClang().moveInto(Words.emplace_back()))
    return E;
  Expected<Compilers> Result = named(Words);
  if (!Result)
    return Result;

  for (StringRef Path : reverse(Result->Paths)) {
    auto Shorten = [&](StringRef Text) {
      return join(SmallVector<StringRef>(split(Text, Path)),
                  sys::path::filename(Path));
    };
    // What a configure step records must go on working without the shims.
    ErrorOr<std::string> ByName =
        sys::findProgramByName(sys::path::filename(Path));
    if (!ByName || !sys::fs::equivalent(*ByName, Path))
      continue;
    for (std::string *Command : Commands)
      *Command = Shorten(*Command);
    for (const char *Variable : {"CC", "CXX"})
      if (const char *Old = getenv(Variable))
        setenv(Variable, Shorten(Old).c_str(), /*overwrite=*/1);
  }
  return Result;
}
