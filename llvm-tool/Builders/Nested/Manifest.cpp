//===- Manifest.cpp - What CMake says about a group -----------------------===//

#include "Builders/Nested/Manifest.h"
#include "Builders/Nested/FileCopy.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

template <typename T> static bool readName(StringRef Text, T &Value) {
  std::optional<T> Parsed = parseName<T>(Text);
  Value = Parsed.value_or(Value);
  return Parsed.has_value();
}

/// Records such as "timeout" set \p Next, which later commands start from.
static bool readWorkloadRecord(Workloads &Runs, Workload &Next, StringRef Key,
                               ArrayRef<StringRef> Values) {
  StringRef First = Values.empty() ? "" : Values.front();
  if (Key == "timeout")
    return to_float(First, Next.Command.TimeLimit);
  if (Key == "stop-after")
    return to_float(First, Next.StopAfter);
  if (Key == "directory") {
    Next.Command.Directory = First;
  } else if (Key == "environment") {
    Next.Command.Environment.assign(Values.begin(), Values.end());
  } else if ((Key == "train" || Key == "benchmark") && Values.size() > 1) {
    Workload &W = Key == "train" ? Runs.Training.emplace_back(Next)
                                 : Runs.Benchmark.emplace(Next);
    W.Kind = First == "ctest" ? Workload::CTest : Workload::Other;
    W.Command.Args.assign(Values.begin() + 1, Values.end());
  } else {
    return false;
  }
  return true;
}

/// \p Type is CMake's TYPE property.
static Artifact::KindType kindOf(StringRef Type) {
  return StringSwitch<Artifact::KindType>(Type)
      .Case("EXECUTABLE", Artifact::Executable)
      .Case("STATIC_LIBRARY", Artifact::Archive)
      .Case("OBJECT_LIBRARY", Artifact::Objects)
      .Default(Artifact::SharedLibrary);
}

static bool readRecord(Manifest &M, Workload &Next, StringRef Key,
                       ArrayRef<StringRef> Values) {
  Group &G = M.Declared;
  StringRef First = Values.empty() ? "" : Values.front();
  if (auto *Text = StringSwitch<std::string *>(Key)
                       .Case("name", &G.Name)
                       .Case("config", &M.CMake.Config)
                       .Case("generator", &M.CMake.Generator)
                       .Case("cmake", &M.CMake.Program)
                       .Case("source-dir", &G.SourceDir)
                       .Case("binary-dir", &G.BinaryDir)
                       .Case("profile", &G.Wanted.CheckedInProfile)
                       .Case("bolt", &G.Wanted.BoltProgram)
                       .Case("last-link", &M.Links.LastLink)
                       .Default(nullptr)) {
    *Text = First;
  } else if (auto *List = StringSwitch<std::vector<std::string> *>(Key)
                              .Case("compiler", &G.Compiler)
                              .Case("compiler-paths", &G.CompilerPaths)
                              .Case("bolt-targets", &M.Links.BoltTargets)
                              .Case("fetched", &M.CMake.Fetched)
                              .Case("downloads", &M.CMake.DownloadDirectories)
                              .Case("outputs", &M.CMake.Outputs)
                              .Case("nested-cache", &M.CMake.NestedCache)
                              .Case("train-cache", &M.CMake.TrainCache)
                              .Case("test-lists", &M.CMake.TestLists)
                              .Case("programs", &M.Built.Runs.Programs)
                              .Case("depends", &M.Built.Runs.Depends)
                              .Default(nullptr)) {
    List->insert(List->end(), Values.begin(), Values.end());
  } else if (auto *Switch =
                 StringSwitch<bool *>(Key)
                     .Case("linker-script", &G.HasLinkerScript)
                     .Case("verify", &G.Wanted.Verify)
                     .Case("verifies-at-link", &M.Links.VerifiesAtLink)
                     .Case("trains-on-tests", &M.CMake.TrainsOnTests)
                     .Case("parallel", &M.Built.Runs.InParallel)
                     .Case("paired", &G.Wanted.Paired)
                     .Case("lto-is-chosen", &G.Wanted.LTOIsChosen)
                     .Default(nullptr)) {
    *Switch = First == "1";
  } else if (Key == "target" && Values.size() == 4) {
    M.Built.Targets.push_back(
        {First.str(), kindOf(Values[1]), Values[2].str(), {}});
    for (StringRef Object : split(Values[3], ';'))
      if (!Object.empty())
        M.Built.Objects.push_back(absolutePath(Object));
  } else if (Key == "mode") {
    return readName(First, G.Wanted.Method);
  } else if (Key == "retrain" && Values.size() == 2) {
    G.Wanted.Retrain = First == "AUTO"    ? Retraining::Auto
                       : Values[1] == "1" ? Retraining::On
                                          : Retraining::Off;
  } else if (Key == "budget") {
    return to_float(First, G.Wanted.Budget);
  } else if (Key == "lto") {
    return readName(First, G.Wanted.LTO);
  } else if (Key == "passes") {
    return readName(First, G.Wanted.Passes);
  } else if (Key == "max-stale") {
    return First.empty() || to_float(First, G.Wanted.MaxStale);
  } else if (Key != "settings") {
    return readWorkloadRecord(M.Built.Runs, Next, Key, Values);
  }
  return true;
}

Expected<Manifest> Manifest::read(StringRef Path) {
  Manifest M;
  Workload Next;
  bool Valid = true;
  if (Error E = readRecords(Path, [&](const Record &R) {
        Valid &= readRecord(M, Next, R.Key, R.Values);
        M.Settings += R.Key;
        for (StringRef Value :
             R.Key == "target" ? R.Values.take_front(3) : R.Values)
          M.Settings.append(1, '\0').append(Value);
      }))
    return E;
  if (!Valid || M.Built.Targets.empty() || M.Declared.Compiler.empty())
    return makeFileError(Path, "not a manifest of this llvm-pgo",
                         "run CMake again");
  M.Built.Name = M.Declared.Name;
  M.Built.Directory = M.Declared.Directory =
      sys::path::parent_path(absolutePath(Path));
  return M;
}

void Manifest::adoptWorkloads(StringRef Prefix, const Group &Outer) {
  auto Adopt = [&](ProcessSpec &Command) {
    if (isWithin(Command.Directory, Outer.SourceDir) &&
        !isWithin(Command.Directory, Prefix))
      Command.Directory.insert(0, Prefix);
    for (std::string &Word : Command.Args) {
      if (!StringRef(Word).contains('/'))
        continue;
      std::string Path =
          absolutePath(Word[0] == '/' ? Word : pathIn(Command.Directory, Word));
      if (!isWithin(Path, Prefix))
        Path.insert(0, Prefix);
      if (!holdsCode(Path) || is_contained(Built.Runs.Programs, Word))
        continue;
      // A copy of a target's file is a program to train, and not data.
      if (any_of(CMake.Outputs, [&](StringRef Output) {
            return sys::path::filename(Output) == sys::path::filename(Path);
          }))
        Built.Runs.Programs.push_back(Word = Path);
    }
  };
  for (Workload &W : Built.Runs.Training)
    Adopt(W.Command);
  if (Built.Runs.Benchmark)
    Adopt(Built.Runs.Benchmark->Command);
}
