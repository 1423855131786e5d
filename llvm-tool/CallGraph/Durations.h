//===- Durations.h - Exact percentiles of many durations ------------------===//

#ifndef LLVM_PGO_CALLGRAPH_DURATIONS_H
#define LLVM_PGO_CALLGRAPH_DURATIONS_H

#include <cstdint>
#include <vector>

namespace llvm::pgo {

/// A multiset of durations. Short calls, the only ones that there can be very
/// many of, are counted instead of listed once that takes less room.
class Durations {
public:
  void add(uint64_t Ticks) {
    if (Ticks < Counts.size()) {
      ++Counts[Ticks];
      return;
    }
    Listed.push_back(Ticks);
    if (Listed.size() == ShortLimit)
      startCounting();
  }

  void add(const Durations &Other);

  /// The duration at \p Rank in ascending order, from 0.
  uint64_t select(uint64_t Rank);

private:
  static constexpr uint64_t ShortLimit = 8192;

  void startCounting();

  /// Either empty, or how often each duration under ShortLimit was seen.
  std::vector<uint64_t> Counts;
  std::vector<uint64_t> Listed;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_CALLGRAPH_DURATIONS_H
