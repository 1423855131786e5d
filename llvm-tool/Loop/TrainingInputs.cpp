//===- TrainingInputs.cpp - What a profile depends on ---------------------===//

#include "Loop/TrainingInputs.h"
#include "Support/Files.h"
#include "Support/UTF8.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

/// Adds a file, or all below a directory but hidden files and other builds.
static void addTree(Stamp &To, const std::string &Path) {
  if (sys::fs::is_regular_file(Path))
    To.addStatus(Path);
  else if (!sys::fs::exists(pathIn(Path, "CMakeCache.txt")))
    for (const std::string &Entry : listFiles(Path, ""))
      if (!sys::path::filename(Entry).starts_with(".") &&
          !(sys::fs::is_symlink_file(Entry) && sys::fs::is_directory(Entry)))
        addTree(To, Entry);
}

static void addNamedFiles(Stamp &To, const Group &G, StringRef Word,
                          StringRef Directory) {
  // As in "--input=file", or a variable of the environment.
  for (StringRef Name : {Word, Word.split('=').second}) {
    if (Name.empty())
      continue;
    SmallString<128> Path(Name);
    sys::path::make_absolute(Directory, Path);
    // A directory elsewhere may be /tmp; it counts if DEPENDS names it.
    bool IsSource = isWithin(Path, G.SourceDir) && !isWithin(Path, G.BinaryDir);
    if (IsSource || sys::fs::is_regular_file(Path))
      addTree(To, std::string(Path));
  }
}

/// Adds the commands of the tests that the ctest command \p Spec selects.
static Error addTests(Stamp &To, const Group &G, ProcessSpec Spec) {
  std::string Listing;
  Spec.Args.emplace_back("--show-only=json-v1");
  Spec.OnLine = [&](StringRef Line) { Listing += Line; };
  if (Error E =
          runOrFail(G.Name + ": listing the tests", Spec, "check TRAIN_TESTS"))
    return E;
  Expected<json::Value> Root = json::parse(asUTF8(Listing));
  if (!Root)
    return createFileError(Spec.Args[0], Root.takeError());
  const json::Object *Object = Root->getAsObject();
  if (const json::Array *Tests = Object ? Object->getArray("tests") : nullptr) {
    for (const json::Value &Test : *Tests) {
      if (const json::Array *Command =
              Test.getAsObject()->getArray("command")) {
        for (const json::Value &Word : *Command) {
          To.add(*Word.getAsString());
          addNamedFiles(To, G, *Word.getAsString(), Spec.Directory);
        }
      }
    }
  }
  return Error::success();
}

Error pgo::addTrainingInputs(Stamp &To, const Group &G,
                             const Product &Trained) {
  std::vector<std::string> Binaries = Trained.Runs.Programs;
  for (const Artifact &Target : Trained.Targets)
    Binaries.push_back(Target.File);
  for (const std::string &File : Binaries)
    To.addContents(File);
  for (const std::string &Path : Trained.Runs.Depends)
    addTree(To, Path);

  for (const Workload &W : Trained.Runs.Training) {
    const ProcessSpec &Spec = W.Command;
    To.addAll(Spec.Args).addAll(Spec.Environment).add(Spec.Directory);
    To.add(std::to_string(W.StopAfter));
    for (const std::string &Word :
         concat<const std::string>(Spec.Args, Spec.Environment))
      if (!is_contained(Binaries, Word))
        addNamedFiles(To, G, Word, Spec.Directory);
    if (W.Kind == Workload::CTest)
      if (Error E = addTests(To, G, Spec))
        return E;
  }
  return Error::success();
}
