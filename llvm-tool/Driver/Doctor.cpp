//===- Doctor.cpp - What this machine and toolchain can do ----------------===//

#include "Driver/Doctor.h"
#include "Driver/Toolchain.h"
#include "Record/Sources.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace llvm::pgo;

static Expected<unsigned> chooseCompiler(std::vector<std::string> &Compiler) {
  if (Compiler.empty())
    if (Error E = Toolchain::findClang().moveInto(Compiler.emplace_back()))
      return E;
  return Toolchain(Compiler).checkCompiler();
}

Error pgo::checkToolchain(std::vector<std::string> Compiler, LTOKind LTO) {
  Expected<unsigned> Version = chooseCompiler(Compiler);
  if (!Version)
    return Version.takeError();
  return Toolchain(Compiler).checkLinker(LTO, *Version);
}

static Capability findProgram(StringRef Name, StringRef Description,
                              ArrayRef<StringRef> Files, StringRef Package) {
  bool Found = any_of(
      Files, [](StringRef File) { return bool(sys::findProgramByName(File)); });
  return {
      Name.str(), Description.str(),
      Found ? ""
            : ("no " + Files[0] + " in PATH (Debian: " + Package + ")").str()};
}

std::vector<Capability> pgo::examine(std::vector<std::string> Compiler) {
  std::vector<Capability> Result;
  Expected<unsigned> Version = chooseCompiler(Compiler);
  if (Version) {
    Toolchain Clang(Compiler);
    Result.push_back({"instr",
                      "instrumentation, with " + Compiler[0] + " (clang " +
                          std::to_string(*Version) + ")",
                      explain(Clang.checkLinker(LTOKind::Off, *Version))});
    Result.push_back({"lto", "link-time optimization",
                      explain(Clang.checkLinker(LTOKind::Thin, *Version))});
    bool Loads = !expectedToOptional(Clang.usablePlugin()).value_or("").empty();
    Result.push_back(
        {"plugin", "inlining of hot recursive functions",
         Loads ? "" : "our pass plug-in needs clang 22 (Debian: clang-22)"});
  } else {
    Result.push_back(
        {"instr", "instrumentation", explain(Version.takeError())});
  }
  StringRef Names[] = {"hardware", "bursts", "timer"};
  for (auto [Name, Source] : zip_equal(Names, AllSampleSources))
    Result.push_back({Name.str(), ("sampling by " + describe(Source)).str(),
                      whyUnavailable(Source).value_or("")});
  Result.push_back(
      findProgram("cmake", "add_pgo_target and build", {"cmake"}, "cmake"));
  Result.push_back(findProgram("bolt", "the BOLT keyword",
                               {"llvm-bolt-22", "llvm-bolt"},
                               "bolt-22 libbolt-22-dev"));
  Result.push_back(
      findProgram("graphviz", "drawing call graphs", {"dot"}, "graphviz"));
  return Result;
}
