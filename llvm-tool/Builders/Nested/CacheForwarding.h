//===- CacheForwarding.h - The outer build's cache, for a nested one ------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_CACHEFORWARDING_H
#define LLVM_PGO_BUILDERS_NESTED_CACHEFORWARDING_H

#include "Builders/Nested/Mirror.h"
#include "llvm/ADT/ArrayRef.h"

namespace llvm::pgo {

/// Returns the text of a CMakeCache.txt that gives a build in \p Sources the
/// options of the one in \p BinaryDir. The mirror is given the files that it
/// needs for that. \p Overrides are "name[:type]=value", and come last.
///
/// With \p ShareChecks it also holds the results of the outer build's feature
/// checks, and tells CMake that the compilers have been identified.
Expected<std::string> forwardCache(StringRef BinaryDir, Mirror &Sources,
                                   ArrayRef<std::string> Overrides,
                                   bool ShareChecks);

/// The value of \p Name in the cache of the build in \p Directory, or "".
std::string readCacheValue(StringRef Directory, StringRef Name);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_CACHEFORWARDING_H
