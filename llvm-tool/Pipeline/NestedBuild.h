//===- NestedBuild.h - The project, built again with other flags ----------===//
//
// Each stage has a directory of its own, so that an edit recompiles only what
// it touches:
//
//   <stage>/plan and others     what Driver/Plan.h describes
//   <stage>/build/              its CMake build
//   <stage>/manifest            what that build wrote
//   <stage>/samples/            what training leaves
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_NESTEDBUILD_H
#define LLVM_PGO_PIPELINE_NESTEDBUILD_H

#include "Pipeline/Manifest.h"

namespace llvm::pgo {

class NestedBuild {
public:
  /// A stage that reads a profile gets \p Profile. The build's directory is
  /// named after its stage, unless it is given a \p Name.
  NestedBuild(const Manifest &Outer, Stage Step, StringRef Profile = "",
              StringRef Name = "");

  /// Configures and builds what is out of date, and returns its manifest.
  Expected<Manifest> build();

  std::string path(const Twine &File) const;
  std::string samplesDirectory() const { return path("samples"); }

private:
  Error configure();
  /// Returns whether anything was out of date.
  Expected<bool> compile();
  Error runCMake(const Twine &What, std::vector<std::string> Args,
                 std::function<void(StringRef)> OnLine = nullptr);

  const Manifest &Outer;
  std::string Name;
  Stage Step;
  std::string Profile;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_NESTEDBUILD_H
