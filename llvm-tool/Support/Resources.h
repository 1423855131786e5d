//===- Resources.h - The tool's own files ---------------------------------===//

#ifndef LLVM_PGO_SUPPORT_RESOURCES_H
#define LLVM_PGO_SUPPORT_RESOURCES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace llvm::pgo {

/// The absolute path of the running llvm-pgo.
std::string toolPath();

/// The path of \p Name in <prefix>/lib/llvm-pgo, where the tool is
/// <prefix>/bin/llvm-pgo. An installation can therefore be moved.
std::string resourcePath(StringRef Name);

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_RESOURCES_H
