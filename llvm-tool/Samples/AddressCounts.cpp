//===- AddressCounts.cpp - What ran, by link-time address -----------------===//

#include "Samples/AddressCounts.h"

using namespace llvm;
using namespace llvm::pgo;

static void sortAndSum(std::vector<CountedPair> &Pairs) {
  auto Key = [](const CountedPair &P) {
    return std::tie(P.Path, P.From, P.To);
  };
  sort(Pairs, [&](auto &A, auto &B) { return Key(A) < Key(B); });
  size_t Kept = 0;
  for (const CountedPair &Pair : Pairs)
    if (Kept && Key(Pairs[Kept - 1]) == Key(Pair))
      Pairs[Kept - 1].Count = SaturatingAdd(Pairs[Kept - 1].Count, Pair.Count);
    else
      Pairs[Kept++] = Pair;
  Pairs.resize(Kept);
  Pairs.shrink_to_fit();
}

void AddressCounts::normalize() {
  sortAndSum(Ranges);
  sortAndSum(Branches);
}

void AddressCounts::forEachContext(
    function_ref<void(PathID, ArrayRef<CountedPair>, ArrayRef<CountedPair>)>
        Visit) const {
  ArrayRef<CountedPair> RangesLeft = Ranges, BranchesLeft = Branches;
  for (PathID Path = EmptyPath; Path < Paths.size(); ++Path) {
    auto Take = [&](ArrayRef<CountedPair> &Left) {
      ArrayRef<CountedPair> Taken =
          Left.take_while([&](const CountedPair &P) { return P.Path == Path; });
      Left = Left.drop_front(Taken.size());
      return Taken;
    };
    ArrayRef<CountedPair> Here = Take(RangesLeft), Leaving = Take(BranchesLeft);
    if (!Here.empty() || !Leaving.empty())
      Visit(Path, Here, Leaving);
  }
}

void pgo::forEachSpan(ArrayRef<CountedPair> Ranges,
                      function_ref<void(uint64_t, uint64_t, uint64_t)> Visit) {
  struct Change {
    uint64_t Address, Count;
    int Depth;
  };
  SmallVector<Change, 32> Changes;
  for (const CountedPair &Range : Ranges) {
    if (Range.From > Range.To || Range.To == UINT64_MAX)
      continue;
    Changes.push_back({Range.From, Range.Count, 1});
    Changes.push_back({Range.To + 1, -Range.Count, -1});
  }
  sort(Changes, [](auto &A, auto &B) { return A.Address < B.Address; });

  uint64_t Start = 0, Count = 0;
  int64_t Depth = 0;
  for (const Change &C : Changes) {
    if (Depth > 0 && Start < C.Address)
      Visit(Start, C.Address - 1, Count);
    Start = C.Address;
    Count += C.Count;
    Depth += C.Depth;
  }
}
