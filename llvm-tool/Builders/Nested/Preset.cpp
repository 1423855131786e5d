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
#include "Support/ScratchDirectory.h"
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
  Expected<ScratchDirectory> Scratch = ScratchDirectory::createTemporary();
  if (!Scratch)
    return Scratch.takeError();
  std::string ScriptFile = Scratch->path("script.cmake");
  if (Error E = writeFileIfChanged(ScriptFile, Script))
    return E;
  ProcessSpec Spec;
  Spec.Args = {CMake.str(), "-S", SourceDir.str(), "--preset", Name.str(),
               "-N",        "-C", ScriptFile};
  Spec.Directory = Scratch->path();
  if (Error E = runOrFail("reading the preset '" + Name + "'", Spec,
                          "name a configure preset of the project"))
    return E;

  Preset Result;
  if (Error E = readRecords(Scratch->path("records"), [&](const Record &R) {
        if (R.Key == "variable")
          Result.Variables[R[0]] = R[1];
        else if (!sys::fs::equivalent(R[0], Scratch->path()))
          Result.BinaryDir = R[0];
      }))
    return E;
  Result.Environment = readEnvironmentBlock(Scratch->path("environment"));
  return Result;
}
