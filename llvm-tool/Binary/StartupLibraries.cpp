//===- StartupLibraries.cpp - The libraries that a program starts with ----===//
//
// The loader finds libraries breadth first. It then visits them from the last
// to the first, and initializes each after the libraries that it needs.
//
//===----------------------------------------------------------------------===//

#include "Binary/StartupLibraries.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <deque>

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct Library {
  std::string Path;
  Triple::ArchType Arch = Triple::UnknownArch;
  std::vector<std::string> NeededNames;
  /// DT_RPATH holds for the libraries below it too; DT_RUNPATH does not.
  std::vector<std::string> RPath, RunPath;
  std::vector<Library *> Needed;
  bool Visited = false;
};
} // namespace

static void addDirectories(StringRef List, StringRef Origin,
                           std::vector<std::string> &Directories) {
  for (StringRef Entry : split(List, ':')) {
    bool Relative =
        Entry.consume_front("$ORIGIN") || Entry.consume_front("${ORIGIN}");
    Directories.push_back(((Relative ? Origin : "") + Entry).str());
  }
}

static Expected<Library> readLibrary(StringRef Path) {
  auto File = object::ObjectFile::createObjectFile(Path);
  if (!File)
    return File.takeError();
  const auto *Object = dyn_cast<object::ELF64LEObjectFile>(File->getBinary());
  if (!Object)
    return makeError("not a 64-bit little-endian ELF file");
  const auto &ELF = Object->getELFFile();
  Library Result;
  Result.Path = Path;
  Result.Arch = Object->getArch();

  auto Sections = ELF.sections();
  if (!Sections)
    return Sections.takeError();
  const auto *Dynamic = find_if(
      *Sections, [](const auto &S) { return S.sh_type == ELF::SHT_DYNAMIC; });
  if (Dynamic == Sections->end())
    return Result;
  auto Entries = ELF.getSectionContentsAsArray<object::ELF64LE::Dyn>(*Dynamic);
  if (!Entries)
    return Entries.takeError();
  Expected<StringRef> Strings = ELF.getLinkAsStrtab(*Dynamic);
  if (!Strings)
    return Strings.takeError();

  StringRef Origin = sys::path::parent_path(Path);
  for (const auto &Entry : *Entries) {
    StringRef Text = Strings->substr(Entry.getVal()).split('\0').first;
    if (Entry.getTag() == ELF::DT_NEEDED)
      Result.NeededNames.emplace_back(Text);
    else if (Entry.getTag() == ELF::DT_RPATH)
      addDirectories(Text, Origin, Result.RPath);
    else if (Entry.getTag() == ELF::DT_RUNPATH)
      addDirectories(Text, Origin, Result.RunPath);
  }
  return Result;
}

static Expected<Library> findLibrary(StringRef Name, const Library &User) {
  std::vector<std::string> Directories;
  if (User.RunPath.empty())
    Directories = User.RPath;
  if (auto List = sys::Process::GetEnv("LD_LIBRARY_PATH");
      List && !List->empty())
    addDirectories(*List, "", Directories);
  append_range(Directories, User.RunPath);
  std::string Multiarch =
      ("/" + Triple::getArchTypeName(User.Arch) + "-linux-gnu").str();
  for (StringRef Prefix : {"/usr/local/lib", "/lib", "/usr/lib"})
    for (StringRef Suffix : {Multiarch.c_str(), "64", ""})
      Directories.push_back((Prefix + Suffix).str());
  if (Name.contains('/'))
    Directories = {""};

  for (StringRef Directory : Directories) {
    SmallString<128> Path(Directory);
    sys::path::append(Path, Name);
    // Like the loader, pass over files for other machines.
    std::optional<Library> Found = expectedToOptional(readLibrary(Path));
    if (Found && Found->Arch == User.Arch) {
      append_range(Found->RPath, User.RPath);
      return std::move(*Found);
    }
  }
  return makeFileError(User.Path, "cannot find the library '" + Name + "'");
}

static void initialize(Library &L, std::vector<std::string> &Order) {
  if (std::exchange(L.Visited, true))
    return;
  for (Library *Needed : L.Needed)
    initialize(*Needed, Order);
  Order.push_back(L.Path);
}

Expected<std::vector<std::string>>
pgo::findStartupLibraries(StringRef Program) {
  SmallString<128> RealPath;
  if (std::error_code EC = sys::fs::real_path(Program, RealPath))
    return makeFileError(Program, EC.message());
  Expected<Library> Main = readLibrary(RealPath);
  if (!Main)
    return makeFileError(Program, toString(Main.takeError()));

  std::deque<Library> Loaded = {std::move(*Main)};
  StringMap<Library *> ByName;
  for (size_t I = 0; I != Loaded.size(); ++I)
    for (StringRef Name : Loaded[I].NeededNames) {
      Library *&Known = ByName[Name];
      if (!Known) {
        Expected<Library> Found = findLibrary(Name, Loaded[I]);
        if (!Found)
          return Found.takeError();
        Known = &Loaded.emplace_back(std::move(*Found));
      }
      Loaded[I].Needed.push_back(Known);
    }

  std::vector<std::string> Order;
  for (Library &L : reverse(drop_begin(Loaded)))
    initialize(L, Order);
  return Order;
}
