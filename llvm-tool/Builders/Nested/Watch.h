//===- Watch.h - Telling that a mirror is current, without a walk ---------===//
//
// A build with nothing to do looks only at the files that the nested build and
// its workloads are known to read. A change in one brings all up to date.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_WATCH_H
#define LLVM_PGO_BUILDERS_NESTED_WATCH_H

#include "Builders/Nested/Manifest.h"
#include "Builders/Nested/Mirror.h"

namespace llvm::pgo {

/// The paths that the commands of \p Runs may name.
std::vector<std::string> listNamedPaths(const Workloads &Runs);

/// Lists in \p File what the build that wrote \p Nested has read, and the
/// files \p Others, which are in no mirror.
Error saveWatch(StringRef File, const Mirror &Sources, const Manifest &Nested,
                ArrayRef<std::string> Others);

/// Whether there is such a list, and none of its files has changed.
bool isWatchCurrent(StringRef File);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_WATCH_H
