//===- FileCopy.h - Copies that a build cannot tell apart -----------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_FILECOPY_H
#define LLVM_PGO_BUILDERS_NESTED_FILECOPY_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Replaces \p To with a copy that has the permissions, the time and the holes
/// of \p From. It shares their blocks where the file system can.
Error copyFile(const std::string &From, const std::string &To);
/// The same, if the blocks can be shared; returns whether they can.
bool reflinkFile(const std::string &From, const std::string &To);

/// Replaces \p Path with a symbolic link.
Error makeLink(const std::string &Target, const std::string &Path);
/// What the symbolic link \p Path holds, or "".
std::string readLink(const std::string &Path);

/// Removes a file, a link or a whole directory.
void removeAll(const std::string &Path);
/// Whether \p Path is a program, a library or an object.
bool holdsCode(const Twine &Path);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_FILECOPY_H
