//===- StageBuild.h - The group, built for one stage ----------------------===//
//
// Each stage has a directory of its own, so that an edit recompiles only what
// it touches. That holds the files of Driver/Plan.h, what the builder keeps,
// and what training leaves.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_LOOP_STAGEBUILD_H
#define LLVM_PGO_LOOP_STAGEBUILD_H

#include "Loop/Group.h"

namespace llvm::pgo {

class StageBuild {
public:
  /// The directory is named after the stage, unless it is given a \p Name.
  StageBuild(const Group &G, Stage Step, StringRef Name = "");

  /// Builds what is out of date. A stage that reads a profile gets \p Profile.
  Expected<Product> build(StringRef Profile = "") const;
  /// What the last build has left.
  Expected<Product> built() const;

  std::string path(const Twine &File) const;
  std::string samplesDirectory() const { return path("samples"); }

private:
  const Group &G;
  Stage Step;
  std::string Directory;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_STAGEBUILD_H
