//===- Injection.cpp - Optimizing a project that has not been edited ------===//

#include "Pipeline/Injection.h"
#include "Pipeline/CacheForwarding.h"
#include "Pipeline/Toolchain.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::pgo;

/// \p Text, escaped to stand between quotes in a CMake file.
static std::string escape(StringRef Text) {
  std::string Result;
  for (char C : Text) {
    if (C == '"' || C == '\\' || C == '$' || C == '@')
      Result += '\\';
    Result += C;
  }
  return Result;
}

static std::string argumentFor(const InjectionOptions &Opts, StringRef Word) {
  // A path into the build directory means the training build's file.
  std::string Path = absolutePath(Word);
  if (Word.contains('/') && isWithin(Path, Opts.BinaryDir) &&
      !isWithin(Opts.SourceDir, Opts.BinaryDir) &&
      (!sys::fs::exists(Path) || sys::fs::can_execute(Path)))
    return "\"${CMAKE_BINARY_DIR}" +
           escape(Path.substr(Opts.BinaryDir.size())) + '"';
  if (!Word.empty() &&
      all_of(Word, [](char C) { return isUpper(C) || C == '_'; }))
    return ("$<1:" + Word + ">").str(); // It may spell a keyword.
  return '"' + escape(Word) + '"';
}

static std::string injectedCode(const InjectionOptions &Opts) {
  std::string Code;
  raw_string_ostream OS(Code);
  OS << "# Written by 'llvm-pgo build'.\ninclude(\""
     << escape(resourcePath("../cmake/LLVMPGO/LLVMPGOConfig.cmake")) << "\")\n"
     << "cmake_policy(PUSH)\ncmake_policy(VERSION 3.24)\nadd_pgo_target(";
  for (auto [Index, Target] : enumerate(Opts.Targets))
    OS << (Index == 1 ? "ALSO \"" : "\"") << escape(Target) << "\"\n  ";
  for (const std::string &Word : Opts.Arguments)
    OS << '"' << escape(Word) << "\" ";
  if (Opts.TrainOnTests)
    OS << "\n  TRAIN_TESTS";
  else if (!Opts.Command.empty())
    OS << "\n  WORKING_DIRECTORY \"" << escape(absolutePath("."))
       << "\"\n  TRAIN";
  for (const std::string &Word : Opts.Command)
    OS << ' ' << argumentFor(Opts, Word);
  OS << ")\ncmake_policy(POP)\n";
  return Code;
}

/// What CMake will take for \p Name: the last -D, or else the cache's value.
static std::string valueOf(const InjectionOptions &Opts, StringRef Name) {
  for (StringRef Definition : reverse(Opts.Definitions))
    if (Definition.substr(0, Definition.find_first_of(":=")) == Name)
      return Definition.split('=').second.str();
  return readCacheValue(Opts.BinaryDir, Name);
}

static Expected<std::vector<std::string>>
configureArguments(const InjectionOptions &Opts, StringRef Injected) {
  std::vector<std::string> Args = {"-S", Opts.SourceDir, "-B", Opts.BinaryDir};
  for (const std::string &Definition : Opts.Definitions)
    Args.push_back("-D" + Definition);
  auto IsChosen = [&](StringRef Name, StringRef Variable) {
    return !valueOf(Opts, Name).empty() || sys::Process::GetEnv(Variable);
  };
  if (!Opts.Generator.empty())
    Args.push_back("-G" + Opts.Generator);
  else if (!IsChosen("CMAKE_GENERATOR", "CMAKE_GENERATOR") &&
           sys::findProgramByName("ninja"))
    Args.emplace_back("-GNinja");
  if (!IsChosen("CMAKE_BUILD_TYPE", "CMAKE_BUILD_TYPE"))
    Args.emplace_back("-DCMAKE_BUILD_TYPE=Release");
  if (!IsChosen("CMAKE_TOOLCHAIN_FILE", "CMAKE_TOOLCHAIN_FILE") &&
      !IsChosen("CMAKE_C_COMPILER", "CC") &&
      !IsChosen("CMAKE_CXX_COMPILER", "CXX")) {
    for (auto [Language, Driver] :
         {std::pair("C", "clang"), std::pair("CXX", "clang++")}) {
      Expected<std::string> Path = Toolchain::findClang(Driver);
      if (!Path)
        return Path.takeError();
      Args.push_back(
          ("-DCMAKE_" + Twine(Language) + "_COMPILER=" + *Path).str());
    }
  }
  // Package managers use this variable too.
  std::string Includes = valueOf(Opts, "CMAKE_PROJECT_TOP_LEVEL_INCLUDES");
  if (!is_contained(split(Includes, ';'), Injected))
    Includes += (Includes.empty() ? Injected : ";" + Injected).str();
  Args.insert(Args.end(), {"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=" + Includes,
                           "-DLLVM_PGO=ON", "--no-warn-unused-cli"});
  return Args;
}

/// CMake keeps our terminal, to show its own progress and errors.
static Error runCMake(const Twine &What, ArrayRef<std::string> Args) {
  ErrorOr<std::string> CMake = sys::findProgramByName("cmake");
  if (!CMake)
    return makeError("no cmake in PATH", "install CMake 3.24 or later");
  std::vector<StringRef> Words = {*CMake};
  append_range(Words, Args);
  if (sys::ExecuteAndWait(*CMake, Words))
    return makeError(What + " failed", "the cause is in the output above");
  return Error::success();
}

Error pgo::buildWithInjection(const InjectionOptions &Opts) {
  if (!sys::fs::exists(pathIn(Opts.SourceDir, "CMakeLists.txt")))
    return makeFileError(Opts.SourceDir, "has no CMakeLists.txt",
                         "pass the top directory of a CMake project; for other "
                         "build systems, see 'llvm-pgo flags --help'");
  std::string Injected = pathIn(Opts.BinaryDir, "llvm-pgo.cmake");
  if (Error E = makeDirectory(Opts.BinaryDir))
    return E;
  if (Error E = writeFileIfChanged(Injected, injectedCode(Opts)))
    return E;
  Expected<std::vector<std::string>> Configure =
      configureArguments(Opts, Injected);
  if (!Configure)
    return Configure.takeError();
  if (Error E = runCMake("configuring " + Opts.SourceDir, *Configure))
    return E;

  std::string Config = readCacheValue(Opts.BinaryDir, "CMAKE_BUILD_TYPE");
  if (!is_contained({"release", "relwithdebinfo", "minsizerel"},
                    StringRef(Config).lower()))
    return makeFileError(
        Opts.BinaryDir, "the build type '" + Config + "' is not optimized",
        "pass -DCMAKE_BUILD_TYPE=Release, RelWithDebInfo or MinSizeRel");
  std::vector<std::string> Build = {"--build", Opts.BinaryDir, "--config",
                                    Config, "--target"};
  append_range(Build, Opts.Targets);
  if (!getenv("CMAKE_BUILD_PARALLEL_LEVEL"))
    Build.insert(
        Build.end(),
        {"--parallel", utostr(hardware_concurrency().compute_thread_count())});
  return runCMake("building " + Opts.Targets.front(), Build);
}
