//===- BuildTree.h - The objects and programs in the user's tree ----------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_BUILDTREE_H
#define LLVM_PGO_BUILDERS_INPLACE_BUILDTREE_H

#include "Builders/InPlace/Journal.h"

namespace llvm::pgo {

/// An object, a program or a shared library.
struct BuiltFile {
  std::string Path;
  sys::TimePoint<> Modified;
  /// It is null for a file that no step of ours has made.
  const BuildStep *Maker = nullptr;
};

/// Looks below \p Directory, but not into \p StateDirectory or git's. The
/// outputs of \p Steps count wherever they are.
std::vector<BuiltFile> findBuiltFiles(StringRef Directory,
                                      StringRef StateDirectory, Journal &Steps);

/// Makes files look older than their sources, so that a build makes them again.
/// Those that it has not made get their times back at the end of the scope.
class Outdating {
public:
  Outdating() = default;
  Outdating(const Outdating &) = delete;
  ~Outdating();

  /// Also takes the file by which libtool knows \p Path.
  void add(StringRef Path);
  bool empty() const { return Times.empty(); }

private:
  StringMap<sys::TimePoint<>> Times;
};

/// The file that libtool has in the Makefile for \p Path, if that is in one of
/// its .libs directories; or else "".
std::string libtoolFileFor(StringRef Path);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_BUILDTREE_H
