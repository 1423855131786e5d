//===- CounterSums.cpp - The running total of instrumented profiles -------===//

#include "ProfileData/CounterSums.h"
#include <numeric>

using namespace llvm;
using namespace llvm::pgo;

static void addWeighted(uint64_t &Sum, uint64_t Count, uint64_t Weight) {
  if (__builtin_mul_overflow(Count, Weight, &Count) ||
      __builtin_add_overflow(Sum, Count, &Sum))
    Sum = UINT64_MAX;
}

static size_t countSitesBefore(const FunctionKey &Key, uint32_t Kind) {
  return std::accumulate(Key.NumSites.begin(), Key.NumSites.begin() + Kind,
                         size_t(0));
}

/// DenseMap reserves the two largest keys, which a damaged file may hold.
static uint64_t bucketOf(const FunctionKey &Key) { return Key.NameRef >> 1; }

FunctionSum::FunctionSum(const FunctionKey &Key, StringRef Name,
                         StringRef Origin)
    : Key(Key), Name(Name), Origin(Origin), Counts(Key.NumCounters),
      Bitmap(Key.NumBitmapBytes) {}

void FunctionSum::addCounts(ArrayRef<uint64_t> Other, uint64_t Weight) {
  if (Key.IsPseudo) {
    // The mark for hot is larger than that for warm.
    for (auto [Sum, Count] : zip_equal(Counts, Other))
      Sum = std::max(Sum, Count);
    return;
  }
  for (size_t I = 0; I < Other.size(); ++I)
    addWeighted(Counts[I], Other[I], Weight);
}

void FunctionSum::addBitmap(ArrayRef<uint8_t> Other) {
  for (size_t I = 0; I < Other.size(); ++I)
    Bitmap[I] |= Other[I];
}

void FunctionSum::addValues(uint32_t Kind, uint32_t Site,
                            MutableArrayRef<InstrProfValueData> Values,
                            uint64_t Weight) {
  if (Values.empty())
    return;
  Sites.resize(countSitesBefore(Key, IPVK_Last + 1));
  std::vector<InstrProfValueData> &Sums =
      Sites[countSitesBefore(Key, Kind) + Site];
  sort(Values, [](const InstrProfValueData &A, const InstrProfValueData &B) {
    return std::tie(A.Value, B.Count) < std::tie(B.Value, A.Count);
  });
  auto Sum = Sums.begin();
  for (const InstrProfValueData &New : Values) {
    Sum = std::partition_point(Sum, Sums.end(), [&](const auto &Old) {
      return Old.Value < New.Value;
    });
    if (Sum == Sums.end() || Sum->Value != New.Value)
      Sum = Sums.insert(Sum, {New.Value, 0});
    addWeighted(Sum++->Count, New.Count, Weight);
  }
}

void FunctionSum::add(FunctionSum &Other) {
  Origin = std::min(Origin, Other.Origin);
  addCounts(Other.Counts, 1);
  addBitmap(Other.Bitmap);
  // The sites of later kinds follow those of the first.
  for (auto [Site, Values] : enumerate(Other.Sites))
    addValues(IPVK_First, Site, Values, 1);
}

void FunctionSum::renameTargets(const DenseMap<uint64_t, uint64_t> &Renames) {
  if (Sites.empty())
    return;
  for (uint32_t Site = 0; Site < Key.NumSites[IPVK_IndirectCallTarget]; ++Site)
    for (InstrProfValueData Target : std::exchange(Sites[Site], {})) {
      Target.Value = Renames.lookup_or(Target.Value, Target.Value);
      addValues(IPVK_IndirectCallTarget, Site, Target, 1);
    }
}

uint64_t FunctionSum::total() const {
  uint64_t Total = 0;
  if (!Key.IsPseudo)
    for (uint64_t Count : Counts)
      addWeighted(Total, Count, 1);
  return Total;
}

NamedInstrProfRecord FunctionSum::takeRecord(bool &Overflowed) {
  if (!Key.IsPseudo) {
    for (uint64_t &Count : Counts) {
      Overflowed |= Count > getInstrMaxCountValue();
      Count = std::min(Count, getInstrMaxCountValue());
    }
  }
  NamedInstrProfRecord Record(Name, Key.Hash, std::move(Counts),
                              std::move(Bitmap));
  Sites.resize(countSitesBefore(Key, IPVK_Last + 1));
  auto Values = Sites.begin();
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    Record.reserveSites(Kind, Key.NumSites[Kind]);
    for (uint32_t Site = 0; Site < Key.NumSites[Kind]; ++Site)
      Record.addValueData(Kind, Site, *Values++, /*SymTab=*/nullptr);
  }
  return Record;
}

FunctionSum *CounterSums::find(const FunctionKey &Key) const {
  FunctionSum *Sum = ByName.lookup(bucketOf(Key));
  while (Sum && Sum->Key.fields() != Key.fields())
    Sum = Sum->Next;
  return Sum;
}

FunctionSum &CounterSums::findOrInsert(const FunctionKey &Key, StringRef Name,
                                       StringRef Origin) {
  if (FunctionSum *Sum = find(Key))
    return *Sum;
  FunctionSum &Sum = Functions.emplace_back(Key, Name.copy(Names), Origin);
  Sum.Next = std::exchange(ByName[bucketOf(Key)], &Sum);
  return Sum;
}

void CounterSums::add(const NamedInstrProfRecord &Record,
                      const WeightedFile &From) {
  // Profiles of one program list its functions in the same order, so from the
  // second on, a guess saves hashing each name and looking it up.
  FunctionSum *Guess = Last ? Last->Follower : nullptr;
  FunctionKey Key;
  Key.NameRef = Guess && Guess->Name == Record.Name ? Guess->Key.NameRef
                                                    : MD5Hash(Record.Name);
  Key.Hash = Record.Hash;
  Key.NumCounters = Record.Counts.size();
  Key.NumBitmapBytes = Record.BitmapBytes.size();
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind)
    Key.NumSites[Kind] = Record.getNumValueSites(Kind);
  Key.IsPseudo = !Record.Counts.empty() &&
                 Record.getCountPseudoKind() != InstrProfRecord::NotPseudo;

  FunctionSum &Sum = Guess && Guess->Key.fields() == Key.fields()
                         ? *Guess
                         : findOrInsert(Key, Record.Name, From.Path);
  if (FunctionSum *Before = std::exchange(Last, &Sum))
    Before->Follower = &Sum;
  Sum.addCounts(Record.Counts, From.Weight);
  Sum.addBitmap(Record.BitmapBytes);
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    for (uint32_t Site = 0; Site < Key.NumSites[Kind]; ++Site) {
      SmallVector<InstrProfValueData> Values(
          Record.getValueArrayForSite(Kind, Site));
      Sum.addValues(Kind, Site, Values, From.Weight);
    }
  }
}

void CounterSums::add(CounterSums &&Other) {
  for (FunctionSum &From : Other.Functions)
    findOrInsert(From.Key, From.Name, From.Origin).add(From);
}

std::vector<FunctionSum *> CounterSums::sorted() {
  // With the names at hand, most comparisons touch nothing else.
  std::vector<std::pair<StringRef, FunctionSum *>> Named;
  Named.reserve(Functions.size());
  for (FunctionSum &Function : Functions)
    Named.emplace_back(Function.Name, &Function);
  sort(Named, [](const auto &A, const auto &B) {
    int Order = A.first.compare(B.first);
    return Order ? Order < 0 : A.second->Key.fields() < B.second->Key.fields();
  });
  std::vector<FunctionSum *> Result;
  append_range(Result, make_second_range(Named));
  return Result;
}
