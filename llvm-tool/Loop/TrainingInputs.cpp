//===- TrainingInputs.cpp - What a profile depends on ---------------------===//

#include "Loop/TrainingInputs.h"
#include "Loop/Builder.h"
#include "Support/Files.h"
#include "Support/UTF8.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
class InputFinder {
public:
  InputFinder(const Group &G, const Product &Trained);
  Error find();

  std::vector<std::string> Binaries, Files;
  /// The commands, and how they are run.
  std::vector<std::string> Words;

private:
  std::string original(StringRef Path) const;
  bool holdsProducts(StringRef Directory) const;
  void addTree(const std::string &Path);
  void addWord(StringRef Word, StringRef Directory);
  Error addTests(ProcessSpec Spec);

  const Group &G;
  const Product &Trained;
  /// The source directory of the training build, which may be a copy.
  std::string Sources;
  /// Where the commands find the targets, if that is not where those are built.
  std::vector<std::string> Places;
};
} // namespace

InputFinder::InputFinder(const Group &G, const Product &Trained)
    : Binaries(Trained.Runs.Programs), G(G), Trained(Trained),
      Sources(G.Builds->roots(Trained.Directory).front()) {
  for (const Artifact &Target : Trained.Targets) {
    Binaries.push_back(Target.File);
    append_range(Places, Target.Places);
  }
}

/// The user's file of which \p Path is the builder's copy, or else \p Path. The
/// copy may start above the source directory.
std::string InputFinder::original(StringRef Path) const {
  std::string Normal = absolutePath(Path);
  StringRef Copy = Sources, Real = G.SourceDir;
  while (!isWithin(Normal, Copy) && Real.size() > 1 &&
         sys::path::filename(Copy) == sys::path::filename(Real)) {
    Copy = sys::path::parent_path(Copy);
    Real = sys::path::parent_path(Real);
  }
  if (Copy == Real || !isWithin(Normal, Copy))
    return Path.str();
  std::string Original = Real.str() + Normal.substr(Copy.size());
  return sys::fs::exists(Original) ? Original : Path.str();
}

/// A project that is built among its sources has directories of data too.
bool InputFinder::holdsProducts(StringRef Directory) const {
  if (!isWithin(G.SourceDir, G.BinaryDir))
    return isWithin(Directory, G.BinaryDir);
  return isWithin(G.SourceDir, Directory) || isWithin(Directory, G.Directory) ||
         any_of(Places,
                [&](StringRef Place) { return isWithin(Place, Directory); });
}

/// Adds a file, or all below a directory but hidden files and other builds.
void InputFinder::addTree(const std::string &Path) {
  auto IsPlace = [&](StringRef Place) {
    return sys::fs::equivalent(Place, Path);
  };
  if (sys::fs::is_regular_file(Path)) {
    if (none_of(Places, IsPlace))
      Files.push_back(Path);
  } else if (!sys::fs::exists(pathIn(Path, "CMakeCache.txt"))) {
    for (const std::string &Entry : listFiles(Path, ""))
      if (!sys::path::filename(Entry).starts_with(".") &&
          !(sys::fs::is_symlink_file(Entry) && sys::fs::is_directory(Entry)))
        addTree(Entry);
  }
}

void InputFinder::addWord(StringRef Word, StringRef Directory) {
  Words.push_back(Word.str());
  if (is_contained(Binaries, Word))
    return;
  // As in "--input=file", or a variable of the environment.
  for (StringRef Name : {Word, Word.split('=').second}) {
    if (Name.empty())
      continue;
    SmallString<128> Named(Name);
    sys::path::make_absolute(Directory, Named);
    std::string Path = original(Named);
    // A directory elsewhere may be /tmp; it counts if DEPENDS names it.
    std::string Normal = absolutePath(Path);
    bool IsSource = isWithin(Normal, G.SourceDir) && !holdsProducts(Normal);
    if (IsSource || sys::fs::is_regular_file(Path))
      addTree(Path);
  }
}

/// Adds the commands of the tests that the ctest command \p Spec selects.
Error InputFinder::addTests(ProcessSpec Spec) {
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
        for (const json::Value &Word : *Command)
          addWord(*Word.getAsString(), Spec.Directory);
      }
    }
  }
  return Error::success();
}

Error InputFinder::find() {
  for (const std::string &Path : Trained.Runs.Depends)
    addTree(original(Path));
  for (const Workload &W : Trained.Runs.Training) {
    const ProcessSpec &Spec = W.Command;
    for (const std::string &Word :
         concat<const std::string>(Spec.Args, Spec.Environment))
      addWord(Word, Spec.Directory);
    append_values(Words, Spec.Directory, std::to_string(W.StopAfter));
    if (W.Kind == Workload::CTest)
      if (Error E = addTests(Spec))
        return E;
  }
  return Error::success();
}

Error pgo::addTrainingInputs(Stamp &To, const Group &G,
                             const Product &Trained) {
  InputFinder Found(G, Trained);
  if (Error E = Found.find())
    return E;
  To.addAll(Found.Words);
  for (const std::string &File : Found.Binaries)
    To.addContents(File);
  for (const std::string &File : Found.Files)
    To.addStatus(File);
  return Error::success();
}

/// Whether \p File is machine code that a build of the project has made.
static bool isBuiltCode(const Group &G, const std::string &File) {
  file_magic Kind;
  return (isWithin(File, G.BinaryDir) || isWithin(File, G.Directory)) &&
         !identify_magic(File, Kind) &&
         (Kind == file_magic::elf_executable ||
          Kind == file_magic::elf_shared_object || Kind == file_magic::archive);
}

Error pgo::addTrainingData(Stamp &To, const Group &G, const Product &Trained) {
  InputFinder Found(G, Trained);
  if (Error E = Found.find())
    return E;
  To.addAll(Found.Words);
  for (const std::string &File : Found.Files) {
    if (isBuiltCode(G, File))
      continue;
    // A build may write a script or a small input anew, with the same contents.
    constexpr uint64_t Small = 1 << 20;
    if (uint64_t Size;
        (sys::fs::can_execute(File) || isWithin(File, G.Directory)) &&
        !sys::fs::file_size(File, Size) && Size < Small)
      To.addContents(File);
    else
      To.addStatus(File);
  }
  return Error::success();
}

Expected<bool> pgo::readsBuiltData(const Group &G, const Product &Trained,
                                   sys::TimePoint<> Start) {
  InputFinder Found(G, Trained);
  if (Error E = Found.find())
    return E;
  return any_of(Found.Files, [&](const std::string &File) {
    if (!isWithin(File, G.Directory) || isBuiltCode(G, File))
      return false;
    std::optional<sys::TimePoint<>> Time = modificationTime(File);
    return Time && *Time <= Start;
  });
}
