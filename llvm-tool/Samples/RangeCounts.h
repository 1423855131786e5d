//===- RangeCounts.h - From recorded addresses to ranges that ran ---------===//

#ifndef LLVM_PGO_SAMPLES_RANGECOUNTS_H
#define LLVM_PGO_SAMPLES_RANGECOUNTS_H

#include "Samples/AddressCounts.h"
#include "Samples/ProfiledBinary.h"
#include "Samples/SampleAccount.h"

namespace llvm::pgo {

/// Whether execution can have gone straight from \p First to \p Last. Debug
/// information is not consulted.
RangeState checkRange(ProfiledBinary &Binary, uint64_t First, uint64_t Last);

inline bool isUsable(RangeState State) {
  return State == RangeState::Good || State == RangeState::Interrupted;
}

/// Adds the possible branches and ranges of Counts.Traces to \p Counts.
Tally<RangeState> countTraces(ProfiledBinary &Binary, AddressCounts &Counts);

/// The count of a basic block with one sample for each of its instructions.
constexpr uint64_t EstimateScale = 16;

/// Estimates ranges and calls from samples of the instruction pointer, given as
/// pairs of an address and a count. Returns those that it could not use.
Tally<SampleLoss>
estimateCounts(ProfiledBinary &Binary,
               MutableArrayRef<std::pair<uint64_t, uint64_t>> Samples,
               AddressCounts &Counts);

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_RANGECOUNTS_H
