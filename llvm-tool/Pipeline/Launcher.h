//===- Launcher.h - Standing in front of the compiler and linker ----------===//
//
// CMake runs the group's compile and link commands through us. A launcher,
// unlike a POST_BUILD step, can be given to a target in any directory.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_LAUNCHER_H
#define LLVM_PGO_PIPELINE_LAUNCHER_H

#include "Pipeline/Manifest.h"

namespace llvm::pgo {

/// Runs the command \p Words, which links \p Target or else compiles a file,
/// and what is due after it. Returns whether the command succeeded; it has said
/// why not.
Expected<bool> launch(ArrayRef<std::string> Words, StringRef Target);

/// What is due once the whole group is built, and no link has done it.
Error checkGroup(const Manifest &M);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_LAUNCHER_H
