//===- BoltProfile.h - Branch counts in the form that BOLT reads ----------===//

#ifndef LLVM_PGO_PROFILEGEN_BOLTPROFILE_H
#define LLVM_PGO_PROFILEGEN_BOLTPROFILE_H

#include "Samples/SampleCounter.h"

namespace llvm::pgo {

/// Converts recordings of \p Binary, which needs no debug information, into a
/// file for 'llvm-bolt --pa -p <Output>'. If the account has the binary as
/// unsampled, nothing is written.
Expected<SampleAccount> convertForBolt(const BinaryOptions &Binary,
                                       CountOptions Counting, StringRef Output);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_BOLTPROFILE_H
