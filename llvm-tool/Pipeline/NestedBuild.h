//===- NestedBuild.h - The project, built again with other flags ----------===//
//
// Each stage has a directory of its own, so that an edit recompiles only what
// it touches:
//
//   <stage>/compile.rsp, archive.rsp, link.rsp    its flags
//   <stage>/build/                                its CMake build
//   <stage>/manifest                              what that build wrote
//   <stage>/samples/                              what training leaves
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_NESTEDBUILD_H
#define LLVM_PGO_PIPELINE_NESTEDBUILD_H

#include "Pipeline/Manifest.h"

namespace llvm::pgo {

/// Our pass plug-in, or "" unless the group's compiler can load it.
Expected<std::string> findPlugin(const Manifest &M);

/// The flags of \p Step for the group \p M.
FlagOptions flagOptionsFor(const Manifest &M, Stage Step);
/// The same, for a stage that reads \p Profile.
Expected<FlagOptions> flagOptionsFor(const Manifest &M, Stage Step,
                                     StringRef Profile);

/// Writes the response files that CMake has put on the command lines.
Error writeResponseFiles(StringRef Directory, const BuildFlags &Flags);

class NestedBuild {
public:
  /// Its directory is named after its stage, unless it is given a \p Name.
  NestedBuild(const Manifest &Outer, FlagOptions Flags, StringRef Name = "");

  /// Configures and builds what is out of date, and returns its manifest.
  Expected<Manifest> build();

  std::string path(const Twine &File) const;
  std::string samplesDirectory() const { return path("samples"); }

private:
  Error writeFlags();
  Error configure();
  Error runCMake(const Twine &What, std::vector<std::string> Args,
                 std::function<void(StringRef)> OnLine = nullptr);

  const Manifest &Outer;
  std::string Name;
  FlagOptions Flags;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_NESTEDBUILD_H
