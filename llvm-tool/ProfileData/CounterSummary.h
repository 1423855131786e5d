//===- CounterSummary.h - How a profile's counts are distributed ----------===//
//
// InstrProfSummaryBuilder gives the same result, but it searches a tree for
// each counter, even when no percentile is wanted.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEDATA_COUNTERSUMMARY_H
#define LLVM_PGO_PROFILEDATA_COUNTERSUMMARY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/ProfileSummary.h"
#include <unordered_map>

namespace llvm {
struct InstrProfRecord;
} // namespace llvm

namespace llvm::pgo {

class CounterSummary {
public:
  /// \p Cutoffs are shares of all counts, in millionths.
  explicit CounterSummary(ArrayRef<uint32_t> Cutoffs) : Cutoffs(Cutoffs) {}

  void add(const InstrProfRecord &Function);
  ProfileSummary finish();

private:
  std::vector<uint32_t> Cutoffs;
  /// How many counters have each value.
  std::unordered_map<uint64_t, uint32_t> Histogram;
  uint64_t Total = 0;
  /// The largest count in a function's first counter, and in its others.
  uint64_t MaxFirst = 0, MaxOther = 0;
  uint32_t NumCounters = 0, NumFunctions = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_COUNTERSUMMARY_H
