//===- BuildTree.h - The objects and programs in the user's tree ----------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_BUILDTREE_H
#define LLVM_PGO_BUILDERS_INPLACE_BUILDTREE_H

#include "Builders/InPlace/Journal.h"
#include "llvm/ADT/StringSet.h"

namespace llvm::pgo {

/// An object, a program or a shared library.
struct BuiltFile {
  std::string Path;
  sys::TimePoint<> Modified;
  /// It is null for a file that no step of ours has made.
  const BuildStep *Maker = nullptr;
};

/// A link whose output is still in the tree.
struct LiveLink {
  const BuildStep *Step;
  /// The paths of that output, and then of its copies.
  std::vector<std::string> Places;
};

/// What this gives lasts until the tree has changed.
class BuildTree {
public:
  BuildTree(StringRef Directory, StringRef StateDirectory)
      : Steps(StateDirectory), Directory(Directory),
        StateDirectory(StateDirectory) {}

  /// Call this after a command that may have built something.
  void hasChanged() { IsRead = false; }

  /// These are the files below the directory, and the outputs of all steps.
  ArrayRef<BuiltFile> files();
  ArrayRef<LiveLink> links();
  /// The steps that have made those files.
  std::vector<const BuildStep *> makers();
  /// The compiles that have gone into \p Made, each once.
  std::vector<const BuildStep *> compilesOf(ArrayRef<const BuildStep *> Made);
  bool hasLinkerScript();

  Journal Steps;

private:
  void read();
  void add(const std::string &Path, const BuildStep *Likely = nullptr);

  std::string Directory, StateDirectory;
  bool IsRead = false;
  std::vector<BuiltFile> Files;
  std::vector<LiveLink> Links;
  StringSet<> Seen;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_BUILDTREE_H
