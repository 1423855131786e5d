//===- StartupLibraries.h - The libraries that a program starts with ------===//

#ifndef LLVM_PGO_BINARY_STARTUPLIBRARIES_H
#define LLVM_PGO_BINARY_STARTUPLIBRARIES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::pgo {

/// The paths of the libraries that glibc's loader would load for \p Program in
/// this environment, in the order that it would initialize them. Nothing is
/// run. It is an error if one cannot be found.
Expected<std::vector<std::string>> findStartupLibraries(StringRef Program);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_STARTUPLIBRARIES_H
