//===- Focusing.h - Which files are worth a training build ----------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_FOCUSING_H
#define LLVM_PGO_BUILDERS_INPLACE_FOCUSING_H

#include "Builders/InPlace/Treatments.h"
#include "llvm/ADT/StringSet.h"

namespace llvm::pgo {

/// The IDs of those of \p Compiles in whose functions \p Samples, by symbol,
/// shows no time to speak of. With too few samples to tell, there are none.
std::set<std::string> findColdCompiles(const Journal &Steps,
                                       ArrayRef<const BuildStep *> Compiles,
                                       const StringMap<double> &Samples);

/// With counters in it, a function may be too large to inline, and the linker
/// may then take a cold file's copy, which counts nothing. This takes such
/// files out of the focus's cold ones, and returns whether there were any.
bool warmFilesWithCopies(Treatments &T, ArrayRef<const BuildStep *> Compiles);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_FOCUSING_H
