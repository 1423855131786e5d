//===- SampleCounter.h - From recordings to counts by address -------------===//

#ifndef LLVM_PGO_SAMPLES_SAMPLECOUNTER_H
#define LLVM_PGO_SAMPLES_SAMPLECOUNTER_H

#include "Samples/AddressCounts.h"
#include "Samples/ProfiledBinary.h"
#include "Samples/SampleAccount.h"

namespace llvm::pgo {

struct CountOptions {
  /// perf.data files or 'perf script' text, in any mixture.
  std::vector<std::string> Recordings;
  /// Count by calling context, if the recordings have branches and stacks.
  bool UseStacks = true;
  /// Otherwise every sample counts as an instruction pointer.
  bool UseBranches = true;
  std::optional<int32_t> OnlyPid;
  /// The first binary is the Linux kernel.
  bool Kernel = false;
  /// 0 is one for each core.
  unsigned Threads = 0;
  /// Where to list the executable mappings, if anywhere.
  raw_ostream *MappingLog = nullptr;
};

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
