//===- Repository.h - Git, as a mirror of the sources needs it ------------===//
//
// A mirror has its own copy of a repository, so that no command writes to the
// real one. Only the objects are shared, which Git can borrow without writing.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_REPOSITORY_H
#define LLVM_PGO_BUILDERS_NESTED_REPOSITORY_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm::pgo {

/// What a mirror of \p SourceDir needs for Git to answer as it does there: the
/// work tree that tracks the project, or else only the enclosing ".git".
std::optional<std::string> findRepository(StringRef SourceDir);

/// The directories that \p Path leads to, if it is a file named ".git".
std::vector<std::string> linkedRepositories(StringRef Path);

/// Whether \p Path is one of the large stores in a repository's directory.
bool isObjectStore(StringRef Path);

/// What the copy of \p Path has to hold in the mirror at \p Prefix, if that is
/// not what the file does.
std::optional<std::string> repositoryFileFor(StringRef Prefix, StringRef Path);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_REPOSITORY_H
