//===- CounterSumsTest.cpp - Properties of summing profiles ---------------===//

#include "ProfileData/CounterSums.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace llvm::pgo;

/// One of a few functions. Its call site has unnamed targets among the others,
/// and over many records more targets than the format has room for.
static NamedInstrProfRecord makeRecord(std::mt19937_64 &Random) {
  static constexpr StringLiteral Names[] = {"a", "b"};
  NamedInstrProfRecord Record(Names[Random() % 2], Random() % 2,
                              {Random() % 100, Random() >> Random() % 64 >> 1});
  std::vector<InstrProfValueData> Targets(Random() % 20);
  for (auto [Index, Target] : enumerate(Targets))
    Target = {Random() % 4 ? Index * 50 + Random() % 50 : 0, Random() % 5};
  Record.addValueData(IPVK_IndirectCallTarget, 0, Targets, nullptr);
  return Record;
}

static std::vector<uint64_t> flatten(CounterSums &Sums) {
  std::vector<uint64_t> Numbers;
  bool Overflowed = false;
  for (FunctionSum *Function : Sums.sorted()) {
    NamedInstrProfRecord Record = Function->takeRecord(Overflowed);
    append_range(Numbers, Record.Counts);
    for (auto Target : Record.getValueArrayForSite(IPVK_IndirectCallTarget, 0))
      append_values(Numbers, Target.Value, Target.Count);
  }
  return Numbers;
}

TEST(CounterSums, OrderAndGroupingDoNotMatter) {
  std::mt19937_64 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 20; ++Round) {
    std::vector<std::pair<NamedInstrProfRecord, WeightedFile>> Inputs;
    while (Inputs.size() < 300)
      Inputs.emplace_back(makeRecord(Random),
                          WeightedFile{"", 1 + Random() % 3});
    CounterSums InOrder;
    for (const auto &[Record, File] : Inputs)
      InOrder.add(Record, File);

    std::shuffle(Inputs.begin(), Inputs.end(), Random);
    CounterSums Halves[2];
    for (const auto &[Record, File] : Inputs)
      Halves[Random() % 2].add(Record, File);
    Halves[0].add(std::move(Halves[1]));

    std::vector<uint64_t> Expected = flatten(InOrder);
    ASSERT_GT(Expected.size(), 2000u);
    ASSERT_EQ(flatten(Halves[0]), Expected);
  }
}
