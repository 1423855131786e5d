//===- StrayCopies.cpp - What nested builds copy to fixed paths -----------===//
//
// A script can copy anywhere, so copies are found afterwards, by what they
// hold: among the files that the step has changed in the source tree, and at
// the paths that custom commands name.
//
//===----------------------------------------------------------------------===//

#include "Pipeline/StrayCopies.h"
#include "Binary/BinaryFile.h"
#include "Support/Files.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include <filesystem>
#include <list>
#include <set>

using namespace llvm;
using namespace llvm::pgo;

/// The lines of \p File, which need not exist.
static std::vector<std::string> linesOf(const Twine &File) {
  std::vector<std::string> Lines;
  if (auto Text = MemoryBuffer::getFile(File))
    for (StringRef Line : split((*Text)->getBuffer(), '\n'))
      if (!Line.empty())
        Lines.push_back(Line.str());
  return Lines;
}

/// The same for a file and its copies, even stripped ones.
static std::string identityOf(StringRef Path) {
  auto File = expectedToOptional(BinaryFile::open(Path));
  if (File && !(*File)->buildID().empty())
    return toHex((*File)->buildID());
  return hashFile(Path);
}

static std::string realPath(const Twine &Path) {
  SmallString<128> Real;
  std::ignore = sys::fs::real_path(Path, Real);
  return std::string(Real);
}

static Error replaceLink(StringRef Link, StringRef Target) {
  std::ignore = sys::fs::remove(Link);
  if (std::error_code EC = sys::fs::create_link(Target, Link))
    return createFileError(Link, EC);
  return Error::success();
}

static std::string startMark(const Manifest &Outer) {
  return Outer.path("step.started");
}

/// A file that CMake writes whenever it has configured \p Build.
static std::string configuredMark(StringRef Build) {
  return pathIn(Build, "CMakeFiles/cmake.check_cache");
}

namespace {
class Sweep {
public:
  Sweep(const Manifest &Outer, sys::TimePoint<> Since)
      : Outer(Outer), Since(Since) {}
  Error run();

private:
  /// Whether the step has changed the file, or the link, \p Path.
  bool isFresh(const Twine &Path) const;
  void addSources(const std::string &Directory);
  void addNamedPaths(StringRef Build);
  std::string outerFileOf(StringRef Name) const;
  Error withdrawLink(const std::string &Path);
  Error withdrawFile(const std::string &Path);
  Error withdrawPaths(const std::string &Path, StringRef Build) const;
  Error remember(StringRef Path, StringRef Name) const;

  const Manifest &Outer;
  const sys::TimePoint<> Since;
  /// The nested builds that have been configured, or have linked something.
  std::vector<std::string> Builds;
  struct Output {
    std::string Build;
    /// Below Build.
    std::string Name;
  };
  StringMap<Output> OutputsByIdentity;
  std::set<std::string> Suspects;
};
} // namespace

bool Sweep::isFresh(const Twine &Path) const {
  sys::fs::file_status Status;
  return !sys::fs::status(Path, Status, /*follow=*/false) &&
         (is_regular_file(Status) || is_symlink_file(Status)) &&
         Status.getLastModificationTime() >= Since;
}

void Sweep::addSources(const std::string &Directory) {
  std::error_code EC;
  for (sys::fs::directory_iterator I(Directory, EC, /*follow_symlinks=*/false),
       End;
       !EC && I != End; I.increment(EC)) {
    StringRef Path = I->path();
    if (I->type() != sys::fs::file_type::directory_file) {
      if (isFresh(Path))
        Suspects.insert(Path.str());
    } else if (!Path.ends_with("/.git") && !Path.ends_with(".pgo") &&
               !sys::fs::exists(pathIn(Path, "CMakeCache.txt"))) {
      addSources(I->path());
    }
  }
}

// CMake has no property that gives a custom command's words.
void Sweep::addNamedPaths(StringRef Build) {
  std::vector<std::string> Scripts = listFiles(Build, ".ninja");
  append_range(Scripts, listFiles(pathIn(Build, "CMakeFiles"), ".ninja"));
  for (const std::string &Directory :
       linesOf(pathIn(Build, "CMakeFiles/TargetDirectories.txt")))
    Scripts.push_back(pathIn(Directory, "build.make"));

  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  for (const std::string &Script : Scripts)
    for (StringRef Line : linesOf(Script))
      if (Line.starts_with("  POST_BUILD = ") ||
          Line.starts_with("  COMMAND = ") || Line.starts_with("\t"))
        cl::TokenizeGNUCommandLine(Line, Saver, Words);

  for (StringRef Word : std::set<StringRef>(Words.begin(), Words.end())) {
    if (!Word.starts_with("/") || isWithin(Word, Outer.Directory))
      continue;
    std::vector<std::string> Paths = listFiles(Word, "");
    Paths.push_back(Word.str());
    for (const std::string &Path : Paths)
      if (isFresh(Path))
        Suspects.insert(absolutePath(Path));
  }
}

std::string Sweep::outerFileOf(StringRef Name) const {
  // See _llvm_pgo_confine_output.
  if (Name.consume_front("/llvm-pgo-outputs"))
    return Name.str();
  return Outer.BinaryDir + Name.str();
}

Error Sweep::remember(StringRef Path, StringRef Name) const {
  std::string Record = (Path + "\x1f" + Name).str();
  std::vector<std::string> Records = linesOf(Outer.path("copies"));
  if (!is_contained(Records, Record))
    Records.push_back(Record);
  return writeFileIfChanged(Outer.path("copies"), join(Records, "\n"));
}

Error Sweep::withdrawLink(const std::string &Path) {
  std::string Target = realPath(Path);
  for (const std::string &Build : map_range(Builds, realPath)) {
    if (!isWithin(Target, Build))
      continue;
    StringRef Name = StringRef(Target).drop_front(Build.size());
    if (Error E = replaceLink(Path, outerFileOf(Name)))
      return E;
    return sys::fs::can_execute(Target) ? remember(Path, Name)
                                        : Error::success();
  }
  return Error::success();
}

/// Configuring may have written the directory \p Build into a source file,
/// which the outer build is yet to compile.
Error Sweep::withdrawPaths(const std::string &Path, StringRef Build) const {
  std::error_code EC;
  auto Written = std::filesystem::last_write_time(Path, EC);
  if (EC || Written < std::filesystem::last_write_time(startMark(Outer), EC) ||
      Written > std::filesystem::last_write_time(configuredMark(Build), EC))
    return Error::success();
  // A file that has gone, or is another user's, is not ours.
  auto File = MemoryBuffer::getFile(Path);
  StringRef Text = File ? (*File)->getBuffer() : "";
  if (!Text.contains(Build) || Text.contains('\0'))
    return Error::success();
  if (Error E =
          writeProgram(Path, join(split(Text, Build), Outer.BinaryDir), Path))
    return E;
  // Or the nested build would compile it again, and that would train again.
  std::filesystem::last_write_time(Path, Written, EC);
  return EC ? createFileError(Path, EC) : Error::success();
}

Error Sweep::withdrawFile(const std::string &Path) {
  auto It = OutputsByIdentity.find(identityOf(Path));
  if (It == OutputsByIdentity.end()) {
    for (const std::string &Build : Builds)
      if (Error E = withdrawPaths(Path, Build))
        return E;
    return Error::success();
  }
  const auto &[Build, Name] = It->second;
  std::string Proper = outerFileOf(Name);
  // A target outside the group may be the same in both builds.
  if (identityOf(Proper) == It->first())
    return Error::success();
  if (Error E = remember(Path, Name))
    return E;
  // The outer build will make the copy when it links.
  if (!sys::fs::exists(Proper)) {
    std::error_code EC = sys::fs::remove(Path);
    return EC ? createFileError(Path, EC) : Error::success();
  }
  bool IsVerbatim = hashFile(Path) == hashFile(Build + Name);
  if (Error E = copyProgram(Proper, Path))
    return E;
  if (IsVerbatim)
    return Error::success();
  // Only the project's command can redo what it did to the copy, so the next
  // build has to link.
  std::string Flags = Outer.path("link.rsp");
  return copyProgram(Flags, Flags);
}

Error Sweep::run() {
  for (const std::string &Stage : listFiles(Outer.Directory, "")) {
    std::vector<std::string> Files = linesOf(pathIn(Stage, "outputs"));
    std::string Build = pathIn(Stage, "build");
    erase_if(Files, [&](const std::string &File) {
      return !isWithin(File, Build) || !isFresh(File);
    });
    if (Files.empty() && !isFresh(configuredMark(Build)))
      continue;
    Builds.push_back(Build);
    for (const std::string &File : Files)
      OutputsByIdentity[identityOf(File)] = {Build, File.substr(Build.size())};
    addNamedPaths(Build);
  }
  if (Builds.empty())
    return Error::success();
  addSources(Outer.SourceDir);
  for (const std::string &Path : Suspects)
    if (Error E = sys::fs::is_symlink_file(Path) ? withdrawLink(Path)
                                                 : withdrawFile(Path))
      return E;
  return Error::success();
}

Error pgo::withdrawingCopies(const Manifest &Outer,
                             function_ref<Error()> Step) {
  // One that is there already is from a step that was killed before its sweep.
  std::string Start = startMark(Outer);
  if (Error E = writeFileIfChanged(Start, "\n"))
    return E;
  sys::fs::file_status Status;
  if (std::error_code EC = sys::fs::status(Start, Status))
    return createFileError(Start, EC);

  Error Result = Step();
  // Another file system may keep whole seconds only.
  auto Since = std::chrono::floor<std::chrono::seconds>(
      Status.getLastModificationTime());
  if (Error E = Sweep(Outer, Since).run())
    return joinErrors(std::move(Result), std::move(E));
  std::ignore = sys::fs::remove(Start);
  return Result;
}

Error pgo::lendingCopies(const Manifest &Nested, function_ref<Error()> Train) {
  std::list<SetAside> Originals;
  for (StringRef Record :
       linesOf(pathIn(sys::path::parent_path(Nested.Directory), "copies"))) {
    auto [Path, Name] = Record.split('\x1f');
    std::string File = Nested.path("build" + Name);
    if (!sys::fs::is_regular_file(File) ||
        !sys::fs::exists(sys::path::parent_path(Path)) ||
        identityOf(Path) == identityOf(File))
      continue;
    Originals.emplace_back(Path.str());
    if (Error E = copyProgram(File, Path))
      return E;
  }
  return Train();
}
