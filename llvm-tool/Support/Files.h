//===- Files.h - Reading and replacing files ------------------------------===//

#ifndef LLVM_PGO_SUPPORT_FILES_H
#define LLVM_PGO_SUPPORT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>
#include <vector>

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

/// Like writeFile, for a program: it gets the permissions of the file \p Like.
Error writeProgram(const Twine &Path, StringRef Contents, const Twine &Like);

/// Replaces \p To atomically with a copy of the program \p From.
Error copyProgram(StringRef From, StringRef To);

/// Calls \p Work when no other process holds the lock file \p Path.
Error withFileLock(const Twine &Path, function_ref<Error()> Work);

/// A build system takes a file of this time for out of date.
constexpr sys::TimePoint<> LongAgo(std::chrono::seconds(1));

/// Gives nothing for a file that does not exist.
std::optional<sys::TimePoint<>> modificationTime(const Twine &Path);
/// Does nothing to a file that is missing, or that is another user's.
void setModificationTime(const Twine &Path, sys::TimePoint<> Time);
/// The first of \p Files that has been written since \p Start. A time in the
/// future comes from a wrong clock, and does not count.
std::optional<std::string> findEditedSince(sys::TimePoint<> Start,
                                           ArrayRef<std::string> Files);

/// \p Directory/\p Name.
std::string pathIn(const Twine &Directory, const Twine &Name);

/// \p Path made absolute, with no "." or ".." in it.
std::string absolutePath(const Twine &Path);

/// \p Path made absolute, with no symbolic link in the part of it that exists.
std::string realPath(const Twine &Path);

/// Whether \p Path is \p Directory or lies below it, going by their spelling.
bool isWithin(StringRef Path, StringRef Directory);

/// Creates \p Path and its parents. With \p Empty, removes what it held.
Error makeDirectory(const Twine &Path, bool Empty = false);

/// The sorted paths of the files in \p Directory whose names end in \p Suffix.
std::vector<std::string> listFiles(const Twine &Directory, StringRef Suffix);

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_FILES_H
