//===- CacheForwarding.cpp - The outer build's cache, for a nested one ----===//
//
// A path into the outer build is either somewhere that the project writes,
// which the nested build must have its own of, or something that was put there
// for it to find, such as a package manager's toolchain file and libraries.
// The second kind is recognized and kept; everything else is moved.
//
//===----------------------------------------------------------------------===//

#include "Builders/Nested/CacheForwarding.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct CacheEntry {
  /// The first line of the comment above the entry.
  StringRef Help;
  /// Both as CMake quoted them.
  StringRef Name;
  StringRef Value;
  StringRef Type;
};
} // namespace

static CacheEntry parseEntry(StringRef Line) {
  CacheEntry Entry;
  size_t Start = Line.starts_with("\"") ? Line.find('"', 1) : 0;
  size_t Equals = Line.find('=', Start), Colon = Line.find(':', Start);
  Entry.Name = Line.take_front(std::min(Colon, Equals));
  Entry.Type = Colon < Equals ? Line.slice(Colon + 1, Equals) : "UNINITIALIZED";
  Entry.Value = Line.substr(Equals).substr(1);
  return Entry;
}

static std::vector<CacheEntry> parseCache(StringRef Text) {
  std::vector<CacheEntry> Entries;
  StringRef Help;
  for (StringRef Line : split(Text, '\n')) {
    if (Line.consume_front("//")) {
      Help = Help.empty() ? Line : Help;
    } else if (!Line.empty() && Line[0] != '#') {
      Entries.push_back(parseEntry(Line));
      Entries.back().Help = std::exchange(Help, "");
    }
  }
  return Entries;
}

/// Other internal entries may stand for work that was done in the outer build's
/// directory, and that the nested build has to do for itself.
static bool isCheckResult(const CacheEntry &Entry) {
  return Entry.Help.starts_with("Test ") || Entry.Help.starts_with("Have ") ||
         is_contained({"CMAKE_PLATFORM_INFO_INITIALIZED",
                       "CMAKE_EXECUTABLE_FORMAT", "CMAKE_UNAME"},
                      Entry.Name);
}

static bool isInput(const CacheEntry &Entry) {
  static const Regex SearchPath(
      "^(CMAKE_(PREFIX|MODULE|FIND_ROOT|INCLUDE|LIBRARY|PROGRAM)_PATH|"
      "CMAKE_SYSROOT|CMAKE_PROJECT_.*INCLUDE.*|FETCHCONTENT_SOURCE_DIR_.*|"
      "_?VCPKG_.*|.*_ROOT)$");
  return SearchPath.match(Entry.Name) ||
         sys::fs::is_regular_file(Entry.Value) ||
         Entry.Help == "Path to a file." ||
         !listFiles(Entry.Value, "Config.cmake").empty() ||
         !listFiles(Entry.Value, "-config.cmake").empty();
}

static std::string remap(const CacheEntry &Entry, const Group &Outer,
                         StringRef NestedDir) {
  StringRef Rest = Entry.Value, From = Outer.BinaryDir;
  // FetchContent's stand-ins for packages are the nested build's to make.
  if (!Rest.contains(From) ||
      (isInput(Entry) && !Rest.contains("/CMakeFiles/pkgRedirects")))
    return Rest.str();
  std::string Result;
  for (size_t At; (At = Rest.find(From)) != StringRef::npos;) {
    StringRef Path = Rest.substr(At), After = Path.drop_front(From.size());
    bool Whole = After.empty() || StringRef("/;:, \"'").contains(After[0]);
    // The sources may lie in the build directory, or be it.
    bool IsSource =
        isWithin(Outer.SourceDir, From) && Path.starts_with(Outer.SourceDir);
    Result += Rest.take_front(At);
    Result += Whole && !IsSource ? NestedDir : From;
    Rest = After;
  }
  return Result + Rest.str();
}

Expected<std::string> pgo::forwardCache(const Group &Outer, StringRef NestedDir,
                                        ArrayRef<std::string> Overrides,
                                        bool ShareChecks) {
  auto File = readFile(pathIn(Outer.BinaryDir, "CMakeCache.txt"));
  if (!File)
    return File.takeError();
  std::string Text;
  auto Add = [&](const CacheEntry &Entry, const Twine &Value) {
    Text += (Entry.Name + ":" + Entry.Type + "=" + Value + "\n").str();
  };
  for (const CacheEntry &Entry : parseCache((*File)->getBuffer())) {
    if (Entry.Type == "STATIC" || Entry.Name.starts_with("LLVM_PGO_"))
      continue;
    if (Entry.Type != "INTERNAL" || (ShareChecks && isCheckResult(Entry)))
      Add(Entry, remap(Entry, Outer, NestedDir));
  }
  for (const CacheEntry &Entry : map_range(Overrides, parseEntry))
    Add(Entry, "'" + Entry.Value + "'");
  return Text;
}

std::string pgo::readCacheValue(StringRef Directory, StringRef Name) {
  if (auto File = MemoryBuffer::getFile(pathIn(Directory, "CMakeCache.txt")))
    for (const CacheEntry &Entry : parseCache((*File)->getBuffer()))
      if (Entry.Name == Name)
        return Entry.Value.str();
  return "";
}
