//===- InstalledLibraries.h - What is installed without a profile ---------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_INSTALLEDLIBRARIES_H
#define LLVM_PGO_BUILDERS_NESTED_INSTALLEDLIBRARIES_H

#include "llvm/ADT/StringRef.h"

namespace llvm::pgo {

/// Warns of each library that the build in \p BinaryDir installs, and that is
/// in no group. A program often links the static twin of the library that
/// ships.
void warnOfPlainLibraries(StringRef BinaryDir, StringRef Config);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_INSTALLEDLIBRARIES_H
