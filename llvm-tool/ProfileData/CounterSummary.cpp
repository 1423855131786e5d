//===- CounterSummary.cpp - How a profile's counts are distributed --------===//

#include "ProfileData/CounterSummary.h"
#include "llvm/ProfileData/InstrProf.h"

using namespace llvm;
using namespace llvm::pgo;

void CounterSummary::add(const InstrProfRecord &Function) {
  if (Function.Counts.empty() || Function.getCountPseudoKind())
    return;
  ++NumFunctions;
  NumCounters += Function.Counts.size();
  for (auto [Index, Count] : enumerate(Function.Counts)) {
    Total += Count;
    uint64_t &Max = Index ? MaxOther : MaxFirst;
    Max = std::max(Max, Count);
    if (!Cutoffs.empty())
      ++Histogram[Count];
  }
}

ProfileSummary CounterSummary::finish() {
  std::vector<std::pair<uint64_t, uint32_t>> Left(Histogram.begin(),
                                                  Histogram.end());
  sort(Left);
  sort(Cutoffs);
  // An entry describes the fewest hottest counters that make up its share.
  SummaryEntryVector Entries;
  uint64_t Coldest = 0, NumTaken = 0, Taken = 0;
  for (uint32_t Cutoff : Cutoffs) {
    uint64_t Share = __uint128_t(Total) * Cutoff / ProfileSummary::Scale;
    for (; Taken < Share && !Left.empty(); Left.pop_back()) {
      auto [Count, Number] = Left.back();
      Coldest = Count;
      NumTaken += Number;
      Taken += Count * Number;
    }
    Entries.emplace_back(Cutoff, Coldest, NumTaken);
  }
  return ProfileSummary(ProfileSummary::PSK_Instr, Entries, Total,
                        std::max(MaxFirst, MaxOther), MaxOther, MaxFirst,
                        NumCounters, NumFunctions);
}
