//===- BuildTree.cpp - The objects and programs in the user's tree --------===//

#include "Builders/InPlace/BuildTree.h"
#include "Driver/Options.h"
#include "Support/Files.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

/// Spares us from opening each source and data file.
static bool mayBeBuilt(StringRef Path,
                       const sys::fs::basic_file_status &Status) {
  StringRef Name = sys::path::filename(Path);
  return Name.ends_with("o") || Name.ends_with(".obj") ||
         Name.ends_with(".os") || Name.contains(".so.") ||
         (Status.permissions() & sys::fs::owner_exe);
}

void BuildTree::add(const std::string &Path, const BuildStep *Likely) {
  if (!Seen.insert(Path).second || isWithin(Path, StateDirectory))
    return;
  std::string Key = keyOfOutput(Path);
  if (auto Time = modificationTime(Path); Time && !Key.empty())
    Files.push_back(
        {Path, *Time,
         Likely && Likely->Key == Key ? Likely : Steps.makerOf(Key)});
}

void BuildTree::read() {
  if (std::exchange(IsRead, true))
    return;
  Steps.forget();
  Files.clear();
  Links.clear();
  Seen.clear();
  // The latest step at a path is its maker, even if another has the same code.
  std::vector<const BuildStep *> Latest = Steps.all();
  sort(Latest, [](auto *A, auto *B) { return A->Started > B->Started; });
  for (const BuildStep *Step : Latest)
    add(Step->output(), Step);
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator
           It(Directory, EC, /*follow_symlinks=*/false),
       End;
       It != End; It.increment(EC)) {
    const std::string &Path = It->path();
    ErrorOr<sys::fs::basic_file_status> Status = It->status();
    if (Path == StateDirectory ||
        is_contained({".git", ".llvm-pgo"}, sys::path::filename(Path)))
      It.no_push();
    else if (Status && is_regular_file(*Status) && mayBeBuilt(Path, *Status))
      add(Path);
  }
  sort(Files, [](auto &A, auto &B) { return A.Path < B.Path; });

  MapVector<const BuildStep *, std::vector<std::string>> Places;
  for (const BuiltFile &File : Files) {
    if (!File.Maker || File.Maker->Kind != BuildStep::Link)
      continue;
    std::vector<std::string> &Paths = Places[File.Maker];
    Paths.insert(File.Path == File.Maker->output() ? Paths.begin()
                                                   : Paths.end(),
                 File.Path);
  }
  for (auto &[Step, Paths] : Places)
    Links.push_back({Step, std::move(Paths)});
}

ArrayRef<BuiltFile> BuildTree::files() {
  read();
  return Files;
}

ArrayRef<LiveLink> BuildTree::links() {
  read();
  return Links;
}

std::vector<const BuildStep *> BuildTree::makers() {
  std::vector<const BuildStep *> Makers;
  for (const BuiltFile &File : files())
    if (File.Maker)
      Makers.push_back(File.Maker);
  return Makers;
}

std::vector<const BuildStep *>
BuildTree::compilesOf(ArrayRef<const BuildStep *> Made) {
  std::map<std::string, const BuildStep *> Compiles;
  for (const BuildStep *Step : Made)
    Steps.addCompiles(*Step, Compiles);
  auto Found = make_second_range(Compiles);
  return {Found.begin(), Found.end()};
}

static bool linksWithScript(const BuildStep *Step) {
  if (Step->Kind != BuildStep::Link)
    return false;
  return any_of(
      LinkOptions(Step->Command.Args).Words, [](const LinkWord &Word) {
        StringRef Text = Word.Text;
        return Text.starts_with("-T") || Text.starts_with("--script") ||
               (Word.IsInput &&
                (Text.ends_with(".ld") || Text.ends_with(".lds")));
      });
}

bool BuildTree::hasLinkerScript() {
  // The journal also has links whose outputs are gone. Only a walk of the tree
  // tells those apart, and few projects have a script that calls for one.
  return any_of(Steps.all(), linksWithScript) &&
         any_of(links(), [](const LiveLink &Link) {
           return linksWithScript(Link.Step);
         });
}
