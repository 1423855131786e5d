//===- Durations.cpp - Exact percentiles of many durations ----------------===//

#include "CallGraph/Durations.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace llvm::pgo;

void Durations::startCounting() {
  if (!Counts.empty())
    return;
  Counts.resize(ShortLimit);
  for (uint64_t Ticks : std::exchange(Listed, {}))
    if (Ticks < ShortLimit)
      ++Counts[Ticks];
    else
      Listed.push_back(Ticks);
}

void Durations::add(const Durations &Other) {
  if (!Other.Counts.empty())
    startCounting();
  for (auto [Ticks, Count] : enumerate(Other.Counts))
    Counts[Ticks] += Count;
  for (uint64_t Ticks : Other.Listed)
    add(Ticks);
}

uint64_t Durations::select(uint64_t Rank) {
  for (auto [Ticks, Count] : enumerate(Counts)) {
    if (Rank < Count)
      return Ticks;
    Rank -= Count;
  }
  std::nth_element(Listed.begin(), Listed.begin() + Rank, Listed.end());
  return Listed[Rank];
}
