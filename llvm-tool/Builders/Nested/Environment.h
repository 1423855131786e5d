//===- Environment.h - The environment that CMake was run in --------------===//
//
// A build is often started without the preset or the shell that configured it.
// The whole environment may hold secrets, so only what matters to CMake is
// kept.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_ENVIRONMENT_H
#define LLVM_PGO_BUILDERS_NESTED_ENVIRONMENT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Saves that part of our environment for the build in \p BinaryDir. Our parent
/// is CMake, and the project's code is in \p Directories.
Error saveEnvironment(StringRef BinaryDir, ArrayRef<std::string> Directories);

/// What was saved, as changes for ProcessSpec::Environment.
std::vector<std::string> readEnvironment(StringRef BinaryDir);

/// Reads a file such as /proc/self/environ.
StringMap<std::string> readEnvironmentBlock(const Twine &Path);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_ENVIRONMENT_H
