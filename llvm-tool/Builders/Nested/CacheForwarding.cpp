//===- CacheForwarding.cpp - The outer build's cache, for a nested one ----===//
//
// A path into the sources or the outer build may be somewhere that the project
// writes, so it is moved to the mirror. Only programs, and what a package
// manager has provided, are used where they are.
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

static bool isUsedInPlace(const CacheEntry &Entry, const Mirror &Sources) {
  static const Regex Tools("^(CMAKE_(PREFIX|FIND_ROOT)_PATH|CMAKE_SYSROOT|"
                           "CMAKE_TOOLCHAIN_FILE|_?VCPKG_.*|LLVMPGO_DIR)$");
  static const Regex SearchPath(
      "^(CMAKE_(MODULE|INCLUDE|LIBRARY|PROGRAM)_PATH|"
      "CMAKE_PROJECT_.*INCLUDE.*|FETCHCONTENT_SOURCE_DIR_.*|.*_ROOT)$");
  StringRef Value = Entry.Value;
  if (Tools.match(Entry.Name) || sys::fs::can_execute(Value))
    return true;
  // FetchContent's stand-ins for packages are the nested build's to make.
  if (!Sources.isInBuild(Value) || Sources.covers(Value) ||
      Value.contains("/CMakeFiles/pkgRedirects"))
    return false;
  return SearchPath.match(Entry.Name) || Entry.Help.starts_with("Path to a ") ||
         !listFiles(Value, "Config.cmake").empty() ||
         !listFiles(Value, "-config.cmake").empty();
}

static std::string remap(const CacheEntry &Entry, Mirror &Sources) {
  if (!Entry.Value.contains('/') || isUsedInPlace(Entry, Sources))
    return Entry.Value.str();
  if (Sources.isInBuild(Entry.Value) && sys::fs::is_regular_file(Entry.Value))
    Sources.addRoot(Entry.Value);
  return Sources.withCopiedPaths(Entry.Value);
}

Expected<std::string> pgo::forwardCache(StringRef BinaryDir, Mirror &Sources,
                                        ArrayRef<std::string> Overrides,
                                        bool ShareChecks) {
  auto File = readFile(pathIn(BinaryDir, "CMakeCache.txt"));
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
      Add(Entry, remap(Entry, Sources));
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
