//===- Mirror.h - A private copy of what a project reads ------------------===//
//
// A nested build runs the project's own code, which may write anywhere near its
// sources. So it runs in a mirror, where /home/me/app is <prefix>/home/me/app.
// Its build directory is the outer one's counterpart, so every relative path
// means what it does outside, and a path less the prefix is the real one.
//
// The mirror holds its roots and all below them, but for build directories. An
// index has the state of each original and of its copy, as of the last update.
// A copy whose state differs has been written by the nested build.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_MIRROR_H
#define LLVM_PGO_BUILDERS_NESTED_MIRROR_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace llvm::pgo {

class Mirror {
public:
  /// The mirror and its index are kept in \p Directory.
  Mirror(StringRef Directory, StringRef SourceDir, StringRef BinaryDir);

  static std::string prefixIn(StringRef Directory);
  const std::string &prefix() const { return Prefix; }
  std::string copyOf(const Twine &Original) const {
    return (Prefix + Original).str();
  }
  /// The real path for \p Path, or "" if that is not in the mirror.
  std::string originalOf(StringRef Path) const;

  /// \p Text with the real paths in place of the mirror's.
  std::string withRealPaths(StringRef Text) const;
  /// Whether \p Original is in the outer build directory, and not in a source
  /// directory below that.
  bool isInBuild(StringRef Original) const;

  /// Reads the index, which all that follows needs. A mirror without one may be
  /// half updated, and is removed.
  void open();

  /// Starts afresh in the user's cache directory, with a link at the prefix, if
  /// the project's search for the files \p Pattern would find the mirror's.
  Expected<bool> hideFrom(StringRef Pattern);

  /// These take effect in the next update, and return whether they will.
  /// @{
  bool addRoot(StringRef Original);
  /// Adds what the project needs to use the path \p Original: the file or the
  /// directory beside the roots that holds it.
  bool provide(StringRef Original);
  /// Has a huge file copied, where the mirror has only a link to it.
  bool protect(StringRef Original);
  /// @}

  bool covers(StringRef Original) const;
  /// \p Text with the mirror's paths for all that it covers, and for all in the
  /// build directory.
  std::string withCopiedPaths(StringRef Text) const;
  /// Whether \p Original is a root or the build directory, or holds one.
  bool leadsToRoot(StringRef Original) const;
  static bool isLeftOut(StringRef Original);

  /// Copies what has changed, and returns whether anything has. A file that has
  /// changed before \p LastBuild gets the present time, to be seen as new.
  Expected<bool> update(sys::TimePoint<> LastBuild);
  /// It grows with each update after which CMake has to run again.
  unsigned revision() const { return Revision; }

  /// A text that changes when the file \p Path does.
  static std::string stateOf(const std::string &Path);
  /// Adds to \p States the state that \p Original had at the last update and,
  /// with \p Below, those of all that it holds.
  void listStates(StringRef Original, bool Below,
                  StringMap<std::string> &States) const;
  /// The same for all that CMake or Git may read without a word.
  void listImplicitStates(StringMap<std::string> &States) const;

private:
  struct Entry {
    std::string Original, Copy;
  };
  class Update;

  Error save() const;

  std::string Prefix, IndexFile, SourceDir, BinaryDir;
  std::set<std::string, std::less<>> Roots;
  std::map<std::string, Entry, std::less<>> Entries;
  unsigned Revision = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_MIRROR_H
