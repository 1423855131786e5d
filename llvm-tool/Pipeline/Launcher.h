//===- Launcher.h - Standing in front of the compiler and linker ----------===//
//
// Where the profile may be stale, CMake runs the group's compile and link
// commands through us. A launcher, unlike a POST_BUILD step, can be given to a
// target in any directory.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_LAUNCHER_H
#define LLVM_PGO_PIPELINE_LAUNCHER_H

#include "Pipeline/Manifest.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Runs the compile or link command \p Words, and returns whether it succeeded.
/// What it prints is passed on, but for warnings of stale functions and the
/// lines that go to \p Trace.
Expected<bool> runBuildCommand(ArrayRef<std::string> Words,
                               std::string *Trace = nullptr);

/// Runs such a command for the group that is kept in \p GroupDirectory. After
/// the group's last link, it reports how stale the PROFILE is.
Expected<bool> launch(StringRef GroupDirectory, ArrayRef<std::string> Words,
                      bool IsLast);

/// The group's response file among \p Words. A launcher is the same for every
/// configuration; this tells which one it is, and is absent from those that are
/// not optimized.
StringRef findResponseFile(StringRef GroupDirectory,
                           ArrayRef<std::string> Words);

Expected<Manifest> readManifestBeside(StringRef ResponseFile);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_LAUNCHER_H
