//===- ScratchDirectory.h - A directory that lasts for one step -----------===//

#ifndef LLVM_PGO_SUPPORT_SCRATCHDIRECTORY_H
#define LLVM_PGO_SUPPORT_SCRATCHDIRECTORY_H

#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include <utility>

namespace llvm::pgo {

/// It is removed, with all that it holds, at the end of the scope.
class ScratchDirectory {
public:
  explicit ScratchDirectory(std::string Path) : Path(std::move(Path)) {}
  ScratchDirectory(ScratchDirectory &&Other)
      : Path(std::exchange(Other.Path, {})) {}
  ~ScratchDirectory() {
    if (!Path.empty())
      std::ignore = sys::fs::remove_directories(Path);
  }

  /// A new one in the system's temporary directory.
  static Expected<ScratchDirectory> createTemporary();

  /// Also removes what a step that was killed has left there.
  Error create() const { return makeDirectory(Path, /*Empty=*/true); }
  const std::string &path() const { return Path; }
  std::string path(const Twine &Name) const { return pathIn(Path, Name); }

private:
  std::string Path;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_SCRATCHDIRECTORY_H
