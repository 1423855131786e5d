//===- Repository.cpp - Git, as a mirror of the sources needs it ----------===//

#include "Builders/Nested/Repository.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string textOf(const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path);
  return File ? (*File)->getBuffer().rtrim().str() : "";
}

static std::string resolve(StringRef Directory, StringRef Path) {
  return absolutePath(Path.starts_with("/") ? Path.str()
                                            : pathIn(Directory, Path));
}

static bool isInRepositoryDirectory(StringRef Path) {
  StringRef Directory = sys::path::parent_path(Path);
  return sys::fs::is_regular_file(pathIn(Directory, "HEAD")) &&
         sys::fs::is_directory(pathIn(Directory, "refs"));
}

std::optional<std::string> pgo::findRepository(StringRef SourceDir) {
  // Of a larger repository, a project is too small a part.
  constexpr size_t MostFiles = 50000;
  StringRef Top = SourceDir;
  while (Top.size() > 1 && !sys::fs::exists(pathIn(Top, ".git")))
    Top = sys::path::parent_path(Top);
  if (Top.size() <= 1 || Top == SourceDir)
    return std::nullopt;

  std::string Wanted =
      pathIn(SourceDir, "CMakeLists.txt").substr(Top.size() + 1);
  size_t Files = 0;
  bool IsTracked = false;
  ProcessSpec Spec;
  Spec.Args = {"git",     "-C", Top.str(), "-c", "core.quotePath=false",
               "ls-files"};
  Spec.OnLine = [&](StringRef Line) {
    ++Files;
    IsTracked |= Line == Wanted;
  };
  consumeError(runProcess(Spec).takeError());
  return IsTracked && Files <= MostFiles ? Top.str() : pathIn(Top, ".git");
}

/// The directory that the ".git" file \p Path names, or "".
static std::string linkedDirectory(StringRef Path) {
  std::string Text = Path.ends_with("/.git") ? textOf(Path) : "";
  StringRef Target = Text;
  return Target.consume_front("gitdir: ")
             ? resolve(sys::path::parent_path(Path), Target)
             : "";
}

std::vector<std::string> pgo::linkedRepositories(StringRef Path) {
  std::string Own = linkedDirectory(Path);
  if (Own.empty())
    return {};
  return {Own, resolve(Own, textOf(pathIn(Own, "commondir")))};
}

bool pgo::isObjectStore(StringRef Path) {
  return is_contained({"objects", "lfs", "annex"}, sys::path::filename(Path)) &&
         isInRepositoryDirectory(Path);
}

std::optional<std::string> pgo::repositoryFileFor(StringRef Prefix,
                                                  StringRef Path) {
  if (std::string Target = linkedDirectory(Path); !Target.empty())
    return ("gitdir: " + Prefix + Target + "\n").str();
  // Copies have other inodes, which must not make them look edited.
  if (Path.ends_with("/config") && isInRepositoryDirectory(Path))
    return textOf(Path) + "\n[core]\n\tcheckStat = minimal\n"
                          "\ttrustctime = false\n\tfsmonitor = false\n";
  return std::nullopt;
}
