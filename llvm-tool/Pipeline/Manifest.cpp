//===- Manifest.cpp - What CMake tells the loop about a group -------------===//

#include "Pipeline/Manifest.h"
#include "Pipeline/NestedLink.h"
#include "Pipeline/TuningFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

template <typename T> static bool readName(StringRef Text, T &Value) {
  std::optional<T> Parsed = parseName<T>(Text);
  Value = Parsed.value_or(Value);
  return Parsed.has_value();
}

/// Records such as "timeout" set \p Next, which later commands start from.
static bool readWorkloadRecord(Manifest &M, Workload &Next, StringRef Key,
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
    Workload &W = Key == "train" ? M.Training.emplace_back(Next)
                                 : M.Benchmark.emplace(Next);
    W.Kind = StringSwitch<Workload::KindType>(First)
                 .Case("program", Workload::Program)
                 .Case("ctest", Workload::CTest)
                 .Default(Workload::Script);
    W.Command.Args.assign(Values.begin() + 1, Values.end());
  } else {
    return false;
  }
  return true;
}

static bool readRecord(Manifest &M, Workload &Next, StringRef Key,
                       ArrayRef<StringRef> Values) {
  StringRef First = Values.empty() ? "" : Values.front();
  if (auto *Text = StringSwitch<std::string *>(Key)
                       .Case("name", &M.Name)
                       .Case("config", &M.Config)
                       .Case("generator", &M.Generator)
                       .Case("cmake", &M.CMake)
                       .Case("source-dir", &M.SourceDir)
                       .Case("binary-dir", &M.BinaryDir)
                       .Case("profile", &M.CheckedInProfile)
                       .Case("bolt", &M.BoltProgram)
                       .Case("last-link", &M.LastLink)
                       .Default(nullptr)) {
    *Text = First;
  } else if (auto *List =
                 StringSwitch<std::vector<std::string> *>(Key)
                     .Case("compiler", &M.Compiler)
                     .Case("compiler-paths", &M.CompilerPaths)
                     .Case("bolt-targets", &M.BoltTargets)
                     .Case("configure-environment", &M.ConfigureEnvironment)
                     .Case("nested-cache", &M.NestedCache)
                     .Case("train-cache", &M.TrainCache)
                     .Case("programs", &M.Programs)
                     .Case("depends", &M.Depends)
                     .Default(nullptr)) {
    List->insert(List->end(), Values.begin(), Values.end());
  } else if (auto *Switch = StringSwitch<bool *>(Key)
                                .Case("linker-script", &M.HasLinkerScript)
                                .Case("verify", &M.Verify)
                                .Case("verifies-at-link", &M.VerifiesAtLink)
                                .Case("trains-on-tests", &M.TrainsOnTests)
                                .Case("retrain", &M.Retrain)
                                .Case("paired", &M.Paired)
                                .Case("lto-is-chosen", &M.LTOIsChosen)
                                .Default(nullptr)) {
    *Switch = First == "1";
  } else if (Key == "target" && Values.size() == 4) {
    M.Targets.push_back({First.str(), Values[1].str(), Values[2].str()});
    for (StringRef Object : split(Values[3], ';'))
      if (!Object.empty())
        M.Objects.push_back(absolutePath(Object));
  } else if (Key == "mode") {
    M.Tunes = First == nameOf(Mode::Tune);
    return M.Tunes || readName(First, M.Method);
  } else if (Key == "budget") {
    return to_float(First, M.Budget);
  } else if (Key == "lto") {
    return readName(First, M.LTO);
  } else if (Key == "passes") {
    return readName(First, M.Passes);
  } else if (Key == "max-stale") {
    return First.empty() || to_float(First, M.MaxStale);
  } else {
    return readWorkloadRecord(M, Next, Key, Values);
  }
  return true;
}

Expected<Manifest> Manifest::read(StringRef Path) {
  Manifest M;
  M.Directory = sys::path::parent_path(absolutePath(Path));
  Workload Next;
  bool Valid = true;
  if (Error E = readRecords(Path, [&](const Record &R) {
        Valid &= readRecord(M, Next, R.Key, R.Values);
      }))
    return E;
  if (!Valid || M.Targets.empty() || M.Compiler.empty())
    return makeFileError(Path, "not a manifest of this llvm-pgo",
                         "run CMake again");
  if (Error E = M.readTuning())
    return E;
  return M;
}

const Manifest::Target *Manifest::findTarget(StringRef Name) const {
  auto It = find_if(Targets, [&](const Target &T) { return T.Name == Name; });
  return It == Targets.end() ? nullptr : &*It;
}

std::string Manifest::tuningFile() const {
  return (CheckedInProfile.empty() ? path(Name) : CheckedInProfile) + ".tune";
}

Error Manifest::readTuning() {
  if (!Tunes || !sys::fs::exists(tuningFile()))
    return Error::success();
  auto File = readFile(tuningFile());
  if (!File)
    return File.takeError();
  return parseTuning((*File)->getBuffer(), tuningFile(), Method, Tuned);
}

std::vector<std::string> Manifest::linkedFiles() const {
  std::vector<std::string> Files;
  for (const Target &T : Targets)
    if (T.isLinked() && sys::fs::exists(T.File))
      Files.push_back(T.File);
  if (Files.empty())
    copy_if(Programs, std::back_inserter(Files),
            [](StringRef File) { return !File.ends_with(".a"); });
  for (std::string &File : Files)
    File = unstripped(Directory, File);
  return Files;
}

std::string Manifest::path(const Twine &File) const {
  return pathIn(Directory, File);
}

void Manifest::announce(const Twine &Message) const {
  reportProgress(Name + ": " + Message);
}
