//===- BuildTree.cpp - The objects and programs in the user's tree --------===//

#include "Builders/InPlace/BuildTree.h"
#include "Support/Files.h"
#include "llvm/ADT/StringSet.h"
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

std::vector<BuiltFile> pgo::findBuiltFiles(StringRef Directory,
                                           StringRef StateDirectory,
                                           Journal &Steps) {
  std::vector<BuiltFile> Files;
  StringSet<> Seen;
  auto Add = [&](const std::string &Path, const BuildStep *Likely = nullptr) {
    if (!Seen.insert(Path).second || isWithin(Path, StateDirectory))
      return;
    std::string Key = keyOfOutput(Path);
    if (auto Time = modificationTime(Path); Time && !Key.empty())
      Files.push_back(
          {Path, *Time,
           Likely && Likely->Key == Key ? Likely : Steps.makerOf(Key)});
  };
  // The latest step at a path is its maker, even if another has the same code.
  std::vector<const BuildStep *> Latest = Steps.all();
  sort(Latest, [](auto *A, auto *B) { return A->Started > B->Started; });
  for (const BuildStep *Step : Latest)
    Add(Step->output(), Step);
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator It(Directory, EC,
                                                /*FollowSymlinks=*/false),
       End;
       It != End; It.increment(EC)) {
    const std::string &Path = It->path();
    ErrorOr<sys::fs::basic_file_status> Status = It->status();
    if (!Status)
      continue;
    if (is_directory(*Status)) {
      if (Path == StateDirectory || sys::path::filename(Path) == ".git" ||
          sys::path::filename(Path) == ".llvm-pgo")
        It.no_push();
    } else if (is_regular_file(*Status) && mayBeBuilt(Path, *Status)) {
      Add(Path);
    }
  }
  sort(Files, [](auto &A, auto &B) { return A.Path < B.Path; });
  return Files;
}

std::string pgo::libtoolFileFor(StringRef Path) {
  StringRef Directory = sys::path::parent_path(Path);
  StringRef Name = sys::path::filename(Path);
  bool IsHidden = Directory.consume_back("/.libs");
  std::string File;
  if (Name.consume_back(".o"))
    File = pathIn(Directory, Name + ".lo");
  else if (IsHidden && Name.contains(".so"))
    File = pathIn(Directory, Name.substr(0, Name.find(".so")) + ".la");
  else if (IsHidden)
    File = pathIn(Directory, Name);
  return sys::fs::exists(File) ? File : "";
}

void Outdating::add(StringRef Path) {
  for (const std::string &File : {Path.str(), libtoolFileFor(Path)})
    if (std::optional<sys::TimePoint<>> Time = modificationTime(File))
      if (Times.try_emplace(File, *Time).second)
        setModificationTime(File, LongAgo);
}

Outdating::~Outdating() {
  for (const auto &[Path, Time] : Times)
    if (modificationTime(Path) == LongAgo && Time != LongAgo)
      setModificationTime(Path, Time);
}
