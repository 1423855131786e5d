//===- SampleCounter.h - From recordings to counts by address -------------===//

#ifndef LLVM_PGO_SAMPLES_SAMPLECOUNTER_H
#define LLVM_PGO_SAMPLES_SAMPLECOUNTER_H

#include "Samples/AddressCounts.h"
#include "Samples/CountOptions.h"
#include "Samples/ProfiledBinary.h"
#include "Samples/SampleAccount.h"

namespace llvm::pgo {

struct SampleCounts {
  /// One for each binary; any may be empty. Not yet normalized if by context.
  std::vector<AddressCounts> Binaries;
  SampleAccount Account;
  /// The recordings have no branches, so the counts are estimates.
  bool AreEstimates = false;

  /// Why a profile from these counts would be wrong, if it would.
  std::string Mismatch;
  Error checkBinariesMatch() const;
};

/// Reads each recording once. Memory grows with the code that ran, and with its
/// contexts, but not with the number of samples or of recordings.
Expected<SampleCounts> countSamples(const ProfiledBinaries &Binaries,
                                    const CountOptions &Opts);

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_SAMPLECOUNTER_H
