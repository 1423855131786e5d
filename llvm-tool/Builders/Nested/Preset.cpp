//===- Preset.cpp - What a configure preset of CMake's says ---------------===//
//
// "cmake -N" configures nothing, but it applies the preset and then runs the
// script that -C names.
//
//===----------------------------------------------------------------------===//

#include "Builders/Nested/Preset.h"
#include "Builders/Nested/Environment.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Support/Records.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr StringLiteral Script = R"(
string(ASCII 30 end)
string(ASCII 31 field)
set(here "${CMAKE_CURRENT_LIST_DIR}")
file(WRITE "${here}/records" "directory${field}${CMAKE_BINARY_DIR}${end}\n")
get_cmake_property(names CACHE_VARIABLES)
foreach(name IN LISTS names)
  file(APPEND "${here}/records"
       "variable${field}${name}${field}${${name}}${end}\n")
endforeach()
execute_process(COMMAND /usr/bin/env -0 OUTPUT_FILE "${here}/environment")
)";

Expected<Preset> Preset::read(StringRef CMake, StringRef SourceDir,
                              StringRef Name) {
  SmallString<128> Scratch;
  if (auto EC = sys::fs::createUniqueDirectory("llvm-pgo-preset", Scratch))
    return createFileError(Scratch, EC);
  scope_exit Cleanup(
      [&] { std::ignore = sys::fs::remove_directories(Scratch); });
  std::string ScriptFile = pathIn(Scratch, "script.cmake");
  if (Error E = writeFileIfChanged(ScriptFile, Script))
    return E;
  ProcessSpec Spec;
  Spec.Args = {CMake.str(), "-S", SourceDir.str(), "--preset", Name.str(),
               "-N",        "-C", ScriptFile};
  Spec.Directory = Scratch.str();
  if (Error E = runOrFail("reading the preset '" + Name + "'", Spec,
                          "name a configure preset of the project"))
    return E;

  Preset Result;
  if (Error E = readRecords(pathIn(Scratch, "records"), [&](const Record &R) {
        if (R.Key == "variable")
          Result.Variables[R[0]] = R[1];
        else if (!sys::fs::equivalent(R[0], Scratch))
          Result.BinaryDir = R[0];
      }))
    return E;
  Result.Environment = readEnvironmentBlock(pathIn(Scratch, "environment"));
  return Result;
}
