//===- SourceLocator.h - From a profile's functions to source lines -------===//

#ifndef LLVM_PGO_ANALYSIS_SOURCELOCATOR_H
#define LLVM_PGO_ANALYSIS_SOURCELOCATOR_H

#include "CallGraph/ProfileDigest.h"

namespace llvm::pgo {

/// Fills in where the functions of \p Digest are defined, from the \p Binaries
/// that were trained, and the counts by line of the \p NumAnnotated hottest.
/// It marks those that differ there, or are missing, as stale.
/// It also adds what a profile leaves out: to one of samples, the functions
/// that have none; to one of counters, direct calls, with a count of 0.
Error locateInSource(ProfileDigest &Digest, ArrayRef<std::string> Binaries,
                     size_t NumAnnotated);

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_SOURCELOCATOR_H
