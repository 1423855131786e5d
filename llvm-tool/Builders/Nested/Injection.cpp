//===- Injection.cpp - Optimizing a project that has not been edited ------===//

#include "Builders/Nested/Injection.h"
#include "Builders/Nested/CacheForwarding.h"
#include "Builders/Nested/InstalledLibraries.h"
#include "Builders/Nested/Preset.h"
#include "Driver/Toolchain.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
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
  auto AddCommand = [&](StringRef Keyword, ArrayRef<std::string> Words) {
    OS << "\n  " << Keyword;
    for (const std::string &Word : Words)
      OS << ' ' << argumentFor(Opts, Word);
  };
  OS << "\n  WORKING_DIRECTORY \"" << escape(absolutePath(".")) << '"';
  if (Opts.TrainOnTests || !Opts.Command.empty())
    AddCommand(Opts.TrainOnTests ? "TRAIN_TESTS" : "TRAIN", Opts.Command);
  if (!Opts.Benchmark.empty())
    AddCommand("BENCHMARK", Opts.Benchmark);
  // CMake would warn of the compiler of a language that is not used.
  OS << ")\ncmake_policy(POP)\nset(_llvm_pgo_used "
        "\"${CMAKE_C_COMPILER}${CMAKE_CXX_COMPILER}\")\n";
  return Code;
}

/// What CMake will take for \p Name: the last -D, the preset's value, or else
/// the cache's.
static std::string valueOf(const InjectionOptions &Opts, const Preset &Given,
                           StringRef Name) {
  for (StringRef Definition : reverse(Opts.Definitions))
    if (Definition.substr(0, Definition.find_first_of(":=")) == Name)
      return Definition.split('=').second.str();
  return Given.Variables.contains(Name) ? Given.Variables.at(Name)
                                        : readCacheValue(Opts.BinaryDir, Name);
}

/// Whether the user has set the cache entry \p Name, or its \p Variable.
static bool isChosen(const InjectionOptions &Opts, const Preset &Given,
                     StringRef Name, StringRef Variable) {
  return !valueOf(Opts, Given, Name).empty() ||
         sys::Process::GetEnv(Variable) || Given.Environment.contains(Variable);
}

static Expected<std::vector<std::string>>
configureArguments(const InjectionOptions &Opts, const Preset &Given,
                   StringRef Injected) {
  std::vector<std::string> Args = {"-S", Opts.SourceDir, "-B", Opts.BinaryDir};
  if (!Opts.Preset.empty())
    Args.insert(Args.end(), {"--preset", Opts.Preset});
  for (const std::string &Definition : Opts.Definitions)
    Args.push_back("-D" + Definition);
  if (!isChosen(Opts, Given, "CMAKE_BUILD_TYPE", "CMAKE_BUILD_TYPE"))
    Args.emplace_back("-DCMAKE_BUILD_TYPE=Release");
  if (!isChosen(Opts, Given, "CMAKE_TOOLCHAIN_FILE", "CMAKE_TOOLCHAIN_FILE") &&
      !isChosen(Opts, Given, "CMAKE_C_COMPILER", "CC") &&
      !isChosen(Opts, Given, "CMAKE_CXX_COMPILER", "CXX")) {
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
  std::string Includes =
      valueOf(Opts, Given, "CMAKE_PROJECT_TOP_LEVEL_INCLUDES");
  if (!is_contained(split(Includes, ';'), Injected))
    Includes += (Includes.empty() ? Injected : ";" + Injected).str();
  Args.insert(Args.end(), {"-DCMAKE_PROJECT_TOP_LEVEL_INCLUDES=" + Includes,
                           "-DLLVM_PGO=ON"});
  return Args;
}

static Expected<std::string> findCMake() {
  ErrorOr<std::string> CMake = sys::findProgramByName("cmake");
  if (!CMake)
    return makeError("no cmake in PATH", "install CMake 3.24 or later");
  return *CMake;
}

/// CMake keeps our terminal, to show its own progress and errors.
static Error runCMake(const Twine &What, ArrayRef<std::string> Args) {
  Expected<std::string> CMake = findCMake();
  if (!CMake)
    return CMake.takeError();
  std::vector<StringRef> Words = {*CMake};
  append_range(Words, Args);
  if (sys::ExecuteAndWait(*CMake, Words))
    return makeError(What + " failed", "the cause is in the output above");
  return Error::success();
}

/// Ninja's complaint about a project that only Make can build, as one whose
/// commands use $(MAKE) or make files that they do not declare; or else "".
static std::string whyNotNinja(StringRef Ninja, StringRef BinaryDir) {
  std::string Complaint;
  ProcessSpec Spec;
  Spec.Args = {Ninja.str(), "-C", BinaryDir.str(), "-n"};
  Spec.OnLine = [&](StringRef Line) {
    // Other failures, such as of C++ modules, come of its being a dry run.
    for (StringRef Cause : {"no known rule to make it", "bad $-escape",
                            "multiple rules generate", "dependency cycle"})
      if (Line.starts_with("ninja: error: ") && Line.contains(Cause))
        Complaint = Line;
  };
  consumeError(runProcess(Spec).takeError());
  return Complaint;
}

static Error configure(const InjectionOptions &Opts, const Preset &Given,
                       StringRef Injected) {
  Expected<std::vector<std::string>> Args =
      configureArguments(Opts, Given, Injected);
  if (!Args)
    return Args.takeError();
  auto Run = [&](ArrayRef<std::string> More) {
    std::vector<std::string> Words = *Args;
    append_range(Words, More);
    return runCMake("configuring " + Opts.SourceDir, Words);
  };
  if (!Opts.Generator.empty())
    return Run({"-G" + Opts.Generator});
  ErrorOr<std::string> Ninja = sys::findProgramByName("ninja");
  if (!Ninja || !Opts.Preset.empty() ||
      isChosen(Opts, Given, "CMAKE_GENERATOR", "CMAKE_GENERATOR"))
    return Run({});

  // Ninja is our choice, so it must not be why the project fails.
  Error Result = Run({"-GNinja"});
  std::string Complaint = whyNotNinja(*Ninja, Opts.BinaryDir);
  if (Complaint.empty())
    return Result;
  consumeError(std::move(Result));
  reportProgress("configuring again for Make, as Ninja cannot build this "
                 "project:\n  " +
                 Complaint);
  std::ignore = sys::fs::remove(pathIn(Opts.BinaryDir, "build.ninja"));
  // FetchContent's own builds remember the generator too.
  for (const std::string &Build :
       listFiles(readCacheValue(Opts.BinaryDir, "FETCHCONTENT_BASE_DIR"),
                 "-subbuild"))
    std::ignore = sys::fs::remove(pathIn(Build, "CMakeCache.txt"));
  return Run({"--fresh", "-GUnix Makefiles"});
}

static Error build(const InjectionOptions &Opts, StringRef Config) {
  const std::string &Name = Opts.Targets.front();
  auto Run = [&](ArrayRef<std::string> Targets) {
    std::vector<std::string> Args = {"--build", Opts.BinaryDir, "--config",
                                     Config.str(), "--target"};
    append_range(Args, Targets);
    return runCMake("building " + Targets.front(), Args);
  };
  if (is_contained(Opts.MoreTargets, "train"))
    if (Error E = Run({Name + "-pgo-train"}))
      return E;
  std::vector<std::string> Targets = Opts.Targets;
  Targets.push_back(Name + "-pgo-check");
  if (Error E = Run(Targets))
    return E;
  warnOfPlainLibraries(Opts.BinaryDir, Config);
  // One at a time, as some take times.
  for (const std::string &Suffix : Opts.MoreTargets)
    if (Suffix != "train")
      if (Error E = Run({(Twine(Name) + "-pgo-" + Suffix).str()}))
        return E;
  return Error::success();
}

Error pgo::buildWithInjection(InjectionOptions Opts) {
  if (!sys::fs::exists(pathIn(Opts.SourceDir, "CMakeLists.txt")))
    return makeFileError(Opts.SourceDir, "has no CMakeLists.txt",
                         "pass the top directory of a CMake project; for other "
                         "build systems, see 'llvm-pgo flags --help'");
  Preset Given;
  if (!Opts.Preset.empty()) {
    Expected<std::string> CMake = findCMake();
    if (!CMake)
      return CMake.takeError();
    if (Error E =
            Preset::read(*CMake, Opts.SourceDir, Opts.Preset).moveInto(Given))
      return E;
  }
  if (Opts.BinaryDir.empty())
    Opts.BinaryDir =
        absolutePath(Given.BinaryDir.empty() ? "build-pgo" : Given.BinaryDir);
  std::string Injected = pathIn(Opts.BinaryDir, "llvm-pgo.cmake");
  if (Error E = makeDirectory(Opts.BinaryDir))
    return E;
  if (Error E = writeFileIfChanged(Injected, injectedCode(Opts)))
    return E;
  if (Error E = configure(Opts, Given, Injected))
    return E;

  std::string Config = readCacheValue(Opts.BinaryDir, "CMAKE_BUILD_TYPE");
  if (!is_contained({"release", "relwithdebinfo", "minsizerel"},
                    StringRef(Config).lower()))
    return makeFileError(
        Opts.BinaryDir, "the build type '" + Config + "' is not optimized",
        "pass -DCMAKE_BUILD_TYPE=Release, RelWithDebInfo or MinSizeRel");
  // A build preset would inherit these.
  for (const auto &[Variable, Value] : Given.Environment)
    setenv(Variable.str().c_str(), Value.c_str(), /*overwrite=*/1);
  // Nested builds read this too.
  unsigned Jobs = hardware_concurrency().compute_thread_count();
  setenv("CMAKE_BUILD_PARALLEL_LEVEL",
         utostr(Opts.Jobs ? Opts.Jobs : Jobs).c_str(),
         /*overwrite=*/Opts.Jobs != 0);
  return build(Opts, Config);
}
