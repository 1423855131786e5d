//===- Files.h - Reading and replacing files ------------------------------===//

#ifndef LLVM_PGO_SUPPORT_FILES_H
#define LLVM_PGO_SUPPORT_FILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::pgo {

/// Maps or reads \p Path; "-" is standard input. The buffer need not end in a
/// null byte unless \p NullTerminated.
Expected<std::unique_ptr<MemoryBuffer>> readFile(const Twine &Path,
                                                 bool NullTerminated = false);

/// Replaces \p Path atomically with what \p Write produces; after a failure or
/// an interrupt the old file is whole. "-" is standard output, and a device or
/// pipe is written in place. The stream of a regular file can seek.
Error writeFile(const Twine &Path, function_ref<Error(raw_fd_ostream &)> Write);

/// Like writeFile, but keeps the file and its time stamp if it already holds
/// \p Contents, so that nothing that depends on it is rebuilt.
Error writeFileIfChanged(const Twine &Path, StringRef Contents);

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_FILES_H
