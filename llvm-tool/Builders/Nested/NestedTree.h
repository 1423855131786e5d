//===- NestedTree.h - One CMake build in a mirror of the sources ----------===//
//
// In the directory of the stage that it belongs to:
//
//   mirror/    the sources and the build; see Mirror.h
//   build      a link to the build
//   manifest   what that build says of the group
//   watch      see Watch.h
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_NESTEDTREE_H
#define LLVM_PGO_BUILDERS_NESTED_NESTEDTREE_H

#include "Builders/Nested/Manifest.h"
#include "Builders/Nested/Mirror.h"

namespace llvm::pgo {

class NestedTree {
public:
  NestedTree(const Manifest &Outer, Stage Step, StringRef Directory);

  /// Brings the mirror and the build up to date. With \p TrustsWatch, the
  /// mirror is left as it is unless a file that is watched has changed.
  Error build(bool TrustsWatch);

private:
  std::string path(const Twine &File) const;
  /// These return whether they have changed anything.
  Expected<bool> updateMirror();
  Expected<bool> configure();
  Expected<bool> compile();

  Error runConfigure(StringRef Cache, bool SharesChecks, bool IsFresh);
  void addPackages();
  Expected<bool> provideForTrace();
  Error runCMake(const Twine &What, ProcessSpec Spec);
  Error finish();

  const Manifest &Outer;
  const Group &G;
  const Stage Step;
  const std::string Directory;
  Mirror Sources;
  const std::string Build;
  bool HasAnnounced = false;
  /// What the last run of CMake has named, and may have missed.
  std::vector<std::string> Mentioned;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_NESTEDTREE_H
