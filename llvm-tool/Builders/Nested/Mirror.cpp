//===- Mirror.cpp - A private copy of what a project reads ----------------===//

#include "Builders/Nested/Mirror.h"
#include "Builders/Nested/FileCopy.h"
#include "Builders/Nested/Repository.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

/// A larger data file is linked to, where it cannot share its blocks.
static constexpr uint64_t LargestCopy = 128 << 20;

static std::string describe(const sys::fs::file_status &Status) {
  return utohexstr(Status.getSize()) + " " +
         utohexstr(
             Status.getLastModificationTime().time_since_epoch().count()) +
         " " + utohexstr(Status.getUniqueID().getFile()) + " " +
         utohexstr(Status.permissions());
}

std::string Mirror::stateOf(const std::string &Path) {
  sys::fs::file_status Status;
  return sys::fs::status(Path, Status, /*follow=*/false) ? ""
                                                         : describe(Status);
}

static bool isCMakeInput(StringRef Path) {
  return Path.ends_with("/CMakeLists.txt") || Path.ends_with(".cmake") ||
         Path.ends_with(".in");
}

/// Makes \p Path a directory. A link there could lead out of the mirror.
static Error makeOwnDirectory(const std::string &Path) {
  if (sys::fs::get_file_type(Path, /*Follow=*/false) ==
      sys::fs::file_type::directory_file)
    return Error::success();
  removeAll(Path);
  return makeDirectory(Path);
}

class Mirror::Update {
public:
  Update(Mirror &M, sys::TimePoint<> LastBuild) : M(M), LastBuild(LastBuild) {}
  Error run();

  bool HasChanged = false, AffectsCMake = false;

private:
  Error makeParents(StringRef Path);
  Error visit(const std::string &Path);
  Error visitDirectory(const std::string &Path);
  Error visitFile(const std::string &Path, const sys::fs::file_status &Status);
  std::string linkTargetFor(const std::string &Path);
  bool belongsToBuild(const std::string &Copy) const;
  Error copy(const std::string &Path, const sys::fs::file_status &Status);
  void beginChange();

  Mirror &M;
  const sys::TimePoint<> LastBuild;
  StringSet<> Seen;
  /// What links lead to.
  std::vector<std::string> Pending;
};

void Mirror::Update::beginChange() {
  if (!std::exchange(HasChanged, true))
    removeAll(M.IndexFile);
}

Error Mirror::Update::makeParents(StringRef Path) {
  for (size_t End = 0; (End = Path.find('/', End + 1)) != StringRef::npos;)
    if (Error E = makeOwnDirectory(M.copyOf(Path.take_front(End))))
      return E;
  return Error::success();
}

/// A relative link is part of the project's layout, so its target is mirrored
/// too. An absolute one may lead to a whole disk of data.
std::string Mirror::Update::linkTargetFor(const std::string &Path) {
  std::string Target = readLink(Path);
  SmallString<128> Real, Sources;
  if (sys::path::is_relative(Target)) {
    Target = absolutePath(pathIn(sys::path::parent_path(Path), Target));
    if (!M.covers(Target) && !M.leadsToRoot(Target) &&
        !isWithin(Target, M.BinaryDir))
      Pending.push_back(Target);
    // Behind another link, ".." is not what it seems.
    if (sys::fs::real_path(Path, Real) || sys::fs::equivalent(Real, Target))
      return readLink(Path);
    Target = Real.str();
  }
  if (!sys::fs::real_path(M.SourceDir, Sources) && isWithin(Target, Sources))
    Target.replace(0, Sources.size(), M.SourceDir);
  return M.covers(Target) || isWithin(Target, M.BinaryDir) ? M.copyOf(Target)
                                                           : Target;
}

/// Whether the outer build's version of \p Copy would be wrong here.
bool Mirror::Update::belongsToBuild(const std::string &Copy) const {
  if (holdsCode(Copy) || StringRef(readLink(Copy)).starts_with(M.Prefix))
    return true;
  auto File = MemoryBuffer::getFile(Copy);
  return File && (*File)->getBuffer().contains(M.Prefix);
}

Error Mirror::Update::copy(const std::string &Path,
                           const sys::fs::file_status &Status) {
  std::string Copy = M.copyOf(Path);
  if (is_symlink_file(Status))
    return makeLink(linkTargetFor(Path), Copy);
  if (!is_regular_file(Status) || access(Path.c_str(), R_OK))
    return makeLink(Path, Copy);
  if (std::optional<std::string> Text = repositoryFileFor(M.Prefix, Path)) {
    removeAll(Copy);
    return writeFileIfChanged(Copy, *Text);
  }
  if (Status.getSize() > LargestCopy && !M.Roots.count(Path) &&
      !holdsCode(Path))
    return reflinkFile(Path, Copy) ? Error::success() : makeLink(Path, Copy);
  bool Replaces = sys::fs::exists(Copy);
  if (Error E = copyFile(Path, Copy))
    return E;
  if (Replaces && Status.getLastModificationTime() <= LastBuild)
    setModificationTime(Copy, std::chrono::system_clock::now());
  return Error::success();
}

Error Mirror::Update::visitFile(const std::string &Path,
                                const sys::fs::file_status &Status) {
  append_range(Pending, linkedRepositories(Path));
  std::string Copy = M.copyOf(Path);
  Entry Now = {describe(Status), stateOf(Copy)};
  auto [It, IsNew] = M.Entries.try_emplace(Path);
  Entry &Known = It->second;
  if (Known.Original == Now.Original && !Now.Copy.empty())
    return Error::success();
  beginChange();
  Known.Original = Now.Original;
  // Both builds may make a file among the sources, or the user may edit one
  // that the project also changes.
  bool IsPrivate = !Now.Copy.empty() && Now.Copy != Known.Copy;
  if (IsPrivate && !sys::fs::is_directory(Copy) &&
      (IsNew || belongsToBuild(Copy) || hashFile(Copy) == hashFile(Path)))
    return Error::success();
  if (!Now.Copy.empty() && !StringRef(Path).contains("/.git/"))
    AffectsCMake |= IsPrivate || isCMakeInput(Path);
  Error E = copy(Path, Status);
  Known.Copy = stateOf(Copy);
  return E;
}

Error Mirror::Update::visitDirectory(const std::string &Path) {
  if (Error E = makeOwnDirectory(M.copyOf(Path)))
    return E;
  if (isObjectStore(Path)) {
    std::string Info = M.copyOf(Path + "/info");
    if (Error E = makeDirectory(Info))
      return E;
    return writeFileIfChanged(pathIn(Info, "alternates"), Path + "\n");
  }
  M.Entries[Path] = {stateOf(Path), ""};
  for (const std::string &Child : listFiles(Path, ""))
    if (M.Roots.count(Child) || !isLeftOut(Child))
      if (Error E = visit(Child))
        return E;
  return Error::success();
}

Error Mirror::Update::visit(const std::string &Path) {
  sys::fs::file_status Status;
  if ((Path == M.BinaryDir && Path != M.SourceDir) ||
      sys::fs::status(Path, Status, /*follow=*/false) ||
      !Seen.insert(Path).second)
    return Error::success();
  bool IsDirectory =
      is_directory(Status) || (is_symlink_file(Status) && M.leadsToRoot(Path) &&
                               sys::fs::is_directory(Path));
  return IsDirectory ? visitDirectory(Path) : visitFile(Path, Status);
}

Error Mirror::Update::run() {
  if (Error E = makeParents(M.BinaryDir + "/"))
    return E;
  Pending.assign(M.Roots.rbegin(), M.Roots.rend());
  while (!Pending.empty()) {
    std::string Root = std::move(Pending.back());
    Pending.pop_back();
    if (Seen.contains(Root) || !sys::fs::exists(Root))
      continue;
    M.Roots.insert(Root);
    if (Error E = makeParents(Root))
      return E;
    if (Error E = visit(Root))
      return E;
  }
  // Backwards, a directory comes after what it held.
  std::vector<std::string> Gone;
  for (const auto &[Path, Known] : reverse(M.Entries)) {
    if (Seen.contains(Path))
      continue;
    beginChange();
    std::string Copy = M.copyOf(Path);
    // If the original is still there, a link may have taken its parent's place.
    if (!M.leadsToRoot(Path) && !sys::fs::exists(Path))
      rmdir(Copy.c_str());
    if (stateOf(Copy) == Known.Copy)
      removeAll(Copy);
    Gone.push_back(Path);
  }
  for (const std::string &Path : Gone)
    M.Entries.erase(Path);
  return Error::success();
}

Mirror::Mirror(StringRef Directory, StringRef SourceDir, StringRef BinaryDir)
    : Prefix(prefixIn(Directory)), IndexFile(Prefix + ".index"),
      SourceDir(SourceDir), BinaryDir(BinaryDir) {}

std::string Mirror::prefixIn(StringRef Directory) {
  return pathIn(Directory, "mirror");
}

std::string Mirror::originalOf(StringRef Path) const {
  std::string Normal = absolutePath(Path);
  return isWithin(Normal, Prefix) ? Normal.substr(Prefix.size()) : "";
}

std::string Mirror::withRealPaths(StringRef Text) const {
  return join(split(Text, Prefix + "/"), "/");
}

std::string Mirror::withCopiedPaths(StringRef Text) const {
  constexpr StringLiteral Separators = ";:,= \"'";
  // A path may hold a separator, so each is tried as its end.
  auto IsCopied = [&](StringRef Rest) {
    for (size_t End = 1; End <= Rest.size(); ++End)
      if (End == Rest.size() || Rest[End] == '/' ||
          Separators.contains(Rest[End]))
        if (StringRef Path = Rest.take_front(End);
            Path == BinaryDir || Roots.count(Path))
          return true;
    return false;
  };
  std::string Result;
  // Whether a path may start here: in a new word, perhaps after "-I".
  bool MayStart = true;
  for (size_t I = 0; I != Text.size(); Result += Text[I++]) {
    if (Text[I] == '/' && MayStart && IsCopied(Text.substr(I)))
      Result += Prefix;
    MayStart = Separators.contains(Text[I]) || (MayStart && Text[I] != '/');
  }
  return Result;
}

bool Mirror::isInBuild(StringRef Original) const {
  return isWithin(Original, BinaryDir) &&
         !(isWithin(Original, SourceDir) &&
           SourceDir.size() > BinaryDir.size());
}

void Mirror::open() {
  Error E = readRecords(IndexFile, [&](const Record &R) {
    if (R.Key == "file")
      Entries.emplace_hint(Entries.end(), R[0], Entry{R[1].str(), R[2].str()});
    else if (R.Key == "root")
      Roots.emplace(R[0]);
    else
      to_integer(R[0], Revision);
  });
  if (!errorToBool(std::move(E)) && Roots.count(SourceDir) &&
      sys::fs::exists(Prefix))
    return;
  removeAll(IndexFile);
  if (!sys::fs::exists(Prefix))
    removeAll(Prefix);
  for (const std::string &Path : listFiles(Prefix, ""))
    removeAll(Path);
  Entries.clear();
  Roots = {SourceDir};
  if (std::optional<std::string> Repository = findRepository(SourceDir))
    Roots.insert(*Repository);
}

Expected<bool> Mirror::hideFrom(StringRef Pattern) {
  StringRef Top = Pattern.take_until([](char C) { return C == '*'; });
  if (Top != Pattern)
    Top = Top.rsplit('/').first;
  // Such a search follows no links.
  SmallString<128> Cache;
  if (Top.empty() || !isWithin(Prefix, Top) ||
      sys::fs::is_symlink_file(Prefix) || !sys::path::cache_directory(Cache))
    return false;
  sys::path::append(Cache, "llvm-pgo", "mirrors");
  // Those of build directories that are gone are of no more use.
  for (const std::string &Other : listFiles(Cache, ""))
    if (std::string Owner = pathIn(Other, "owner");
        sys::fs::is_symlink_file(Owner) && !sys::fs::exists(Owner))
      removeAll(Other);
  std::string Home = pathIn(Cache, utohexstr(xxh3_64bits(Prefix)));
  if (errorToBool(makeDirectory(pathIn(Home, "mirror"))))
    return false;
  removeAll(IndexFile);
  if (Error E = makeLink(pathIn(Home, "mirror"), Prefix))
    return E;
  if (Error E = makeLink(Prefix, pathIn(Home, "owner")))
    return E;
  open();
  return true;
}

Error Mirror::save() const {
  RecordWriter Out;
  Out.add("revision") << utostr(Revision);
  for (const std::string &Root : Roots)
    Out.add("root") << Root;
  for (const auto &[Path, Known] : Entries)
    Out.add("file") << Path << Known.Original << Known.Copy;
  return Out.save(IndexFile);
}

Expected<bool> Mirror::update(sys::TimePoint<> LastBuild) {
  Update Walk(*this, LastBuild);
  if (Error E = Walk.run())
    return E;
  Revision += Walk.AffectsCMake;
  if (Error E = save())
    return E;
  return Walk.HasChanged;
}

bool Mirror::covers(StringRef Original) const {
  for (; Original.size() > 1; Original = sys::path::parent_path(Original))
    if (Roots.count(Original))
      return true;
  return false;
}

bool Mirror::leadsToRoot(StringRef Original) const {
  auto Next = Roots.lower_bound(Original.str() + "/");
  return Original.size() <= 1 || isWithin(BinaryDir, Original) ||
         Roots.count(Original) ||
         (Next != Roots.end() && isWithin(*Next, Original));
}

bool Mirror::isLeftOut(StringRef Original) {
  StringRef Name = sys::path::filename(Original);
  if (Name == "CMakeFiles" || Name == "CMakeCache.txt" ||
      Name.starts_with(".ninja_"))
    return true;
  auto Has = [&](StringRef File) {
    return sys::fs::exists(pathIn(Original, File));
  };
  if (!sys::fs::is_directory(Original) || sys::fs::is_symlink_file(Original))
    return false;
  if (Name.ends_with(".pgo") && Has("../CMakeCache.txt"))
    return true;
  return (Has("CMakeFiles") || Has("CMakeCache.txt") || Has("meson-private") ||
          Has("CACHEDIR.TAG")) &&
         !Has("CMakeLists.txt");
}

bool Mirror::addRoot(StringRef Original) {
  return Original.size() > 1 && !Entries.count(Original) &&
         sys::fs::exists(Original) && Roots.emplace(Original).second;
}

bool Mirror::provide(StringRef Original) {
  if (leadsToRoot(Original))
    return false;
  StringRef Top = Original;
  if (covers(Original) || isWithin(Original, BinaryDir))
    return !sys::fs::exists(copyOf(Original)) && !isLeftOut(Original) &&
           !Original.contains("/CMakeFiles/") && addRoot(Original);
  while (!leadsToRoot(sys::path::parent_path(Top)))
    Top = sys::path::parent_path(Top);
  if (sys::path::filename(Top).contains('*'))
    return addRoot(sys::path::parent_path(Top));
  return addRoot(isLeftOut(Top) ? Original : Top);
}

bool Mirror::protect(StringRef Original) {
  auto It = Entries.find(Original);
  if (It == Entries.end() || !sys::fs::is_regular_file(Original) ||
      readLink(copyOf(Original)) != Original)
    return false;
  It->second.Original.clear();
  return Roots.emplace(Original).second;
}

void Mirror::listStates(StringRef Original, bool Below,
                        StringMap<std::string> &States) const {
  if (Original.empty())
    return;
  auto It = Entries.find(Original);
  if (It != Entries.end())
    States[Original] = It->second.Original;
  // What is read through a link is its target.
  SmallString<128> Real;
  if (!sys::fs::real_path(copyOf(Original), Real)) {
    SmallString<128> RealPrefix;
    std::ignore = sys::fs::real_path(Prefix, RealPrefix);
    StringRef Target = Real;
    if (Target.consume_front(RealPrefix) && Target != Original)
      listStates(Target, Below, States);
  }
  if (Below)
    for (It = Entries.lower_bound(Original.str() + "/");
         It != Entries.end() && isWithin(It->first, Original); ++It)
      States[It->first] = It->second.Original;
}

void Mirror::listImplicitStates(StringMap<std::string> &States) const {
  for (const auto &[Name, Known] : Entries) {
    StringRef Path = Name, InRepository = Path.split("/.git/").second;
    if (isCMakeInput(Path) || InRepository.ends_with("HEAD") ||
        InRepository.contains("refs"))
      States[Path] = Known.Original;
  }
}
