//===- Watch.cpp - Telling that a mirror is current, without a walk -------===//

#include "Builders/Nested/Watch.h"
#include "Builders/Nested/BuildFiles.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

static void addNamedPaths(std::vector<std::string> &Paths, StringRef Word,
                          StringRef Directory) {
  // As in "--input=file", or a variable of the environment.
  for (StringRef Name : {Word, Word.split('=').second})
    if (!Name.empty())
      Paths.push_back(absolutePath(
          Name.starts_with("/") ? Name.str() : pathIn(Directory, Name)));
}

std::vector<std::string> pgo::listNamedPaths(const Workloads &Runs) {
  std::vector<std::string> Paths = Runs.Depends;
  std::vector<Workload> All = Runs.Training;
  if (Runs.Benchmark)
    All.push_back(*Runs.Benchmark);
  for (const Workload &W : All)
    for (const std::string &Word :
         concat<const std::string>(W.Command.Args, W.Command.Environment))
      addNamedPaths(Paths, Word, W.Command.Directory);
  return Paths;
}

Error pgo::saveWatch(StringRef File, const Mirror &Sources,
                     const Manifest &Nested, ArrayRef<std::string> Others) {
  StringMap<std::string> States;
  Sources.listImplicitStates(States);
  StringSet<> Seen;
  listBuildInputs(Nested.Declared.BinaryDir, [&](StringRef Path) {
    if (Seen.insert(Path).second)
      Sources.listStates(Sources.originalOf(Path), /*Below=*/false, States);
  });

  std::vector<std::string> Named = listNamedPaths(Nested.Built.Runs);
  for (const std::string &List : Nested.CMake.TestLists)
    for (const std::string &Word : listTestWords(List))
      addNamedPaths(Named, Word, Nested.Declared.BinaryDir);
  for (const std::string &Path : Named) {
    std::string Original = Sources.originalOf(Path);
    Sources.listStates(Original, /*Below=*/true, States);
    if (Original.empty() && sys::fs::is_regular_file(Path))
      States[Path] = Mirror::stateOf(Path);
    else if (!Original.empty() && !sys::fs::exists(Path))
      States.try_emplace(Original, Mirror::stateOf(Original));
  }
  for (const std::string &Path : Others)
    States[Path] = Mirror::stateOf(Path);

  RecordWriter Out;
  for (const auto &[Path, State] : States)
    Out.add("file") << Path << State;
  return Out.save(File);
}

bool pgo::isWatchCurrent(StringRef File) {
  bool IsCurrent = true;
  return !errorToBool(readRecords(File, [&](const Record &R) {
    IsCurrent = IsCurrent && Mirror::stateOf(R[0].str()) == R[1];
  })) && IsCurrent;
}
