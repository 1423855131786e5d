//===- AddressCountsTest.cpp - Properties of counts by address ------------===//

#include "Samples/UnsymbolizedProfile.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace llvm::pgo;

namespace {

TEST(AddressCounts, SpansSumTheRangesThatCoverThem) {
  for (unsigned Seed = 0; Seed < 300; ++Seed) {
    std::mt19937 Random(Seed);
    std::vector<CountedPair> Ranges(Random() % 8);
    std::map<uint64_t, uint64_t> Wanted, Found;
    for (CountedPair &Range : Ranges) {
      Range = {Random() % 30, Random() % 30, Random() % 3};
      for (uint64_t Address = Range.From; Address <= Range.To; ++Address)
        Wanted[Address] += Range.Count;
    }
    forEachSpan(Ranges, [&](uint64_t First, uint64_t Last, uint64_t Count) {
      for (uint64_t Address = First; Address <= Last; ++Address)
        EXPECT_TRUE(Found.emplace(Address, Count).second);
    });
    ASSERT_EQ(Found, Wanted) << "seed " << Seed;
  }
}

TEST(AddressCounts, ShorteningRemovesRepetitionsFromLeftToRight) {
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    std::mt19937 Random(Seed);
    SmallVector<uint64_t> Path(Random() % 24);
    for (uint64_t &Label : Path)
      Label = Random() % 3;
    size_t MaxCycle = Random() % 8;

    SmallVector<uint64_t> Wanted = Path;
    for (size_t Cycle = 1; Cycle <= MaxCycle; ++Cycle)
      for (uint64_t *At = Wanted.begin();
           size_t(Wanted.end() - At) >= 2 * Cycle;)
        if (std::equal(At, At + Cycle, At + Cycle))
          Wanted.erase(At, At + Cycle);
        else
          ++At;
    shortenPath(Path, MaxCycle, SIZE_MAX);
    ASSERT_EQ(Path, Wanted) << "seed " << Seed;
  }
}

AddressCounts randomCounts(std::mt19937 &Random) {
  AddressCounts Counts;
  Counts.Contexts = AddressCounts::ContextKind(Random() % 3);
  for (unsigned I = 0; I < 20; ++I) {
    PathID Path = EmptyPath;
    for (unsigned Depth = Counts.Contexts ? 1 + Random() % 3 : 0; Depth--;) {
      uint32_t Place = Depth ? Random() % 3 : 0;
      Path = Counts.Paths.child(
          Path, Counts.Contexts == AddressCounts::CallAddresses
                    ? Random() % 3
                    : Counts.Frames.intern({Random() % 2 ? "f" : "_Z1gv.cold",
                                            Place, Place / 2}));
    }
    (I % 2 ? Counts.Ranges : Counts.Branches)
        .push_back({Random(), Random(), Random(), Path});
  }
  Counts.normalize();
  return Counts;
}

TEST(AddressCounts, SurviveTheirTextForm) {
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    std::mt19937 Random(Seed);
    uint64_t Base = Random() % 2 * 0x400000;
    auto Print = [&](const AddressCounts &Counts) {
      std::string Text;
      raw_string_ostream OS(Text);
      printUnsymbolizedProfile(Counts, Base, OS);
      return Text;
    };
    std::string Text = Print(randomCounts(Random));
    BumpPtrAllocator Memory;
    UniqueStringSaver Names(Memory);
    AddressCounts Read;
    ASSERT_FALSE(errorToBool(
        parseUnsymbolizedProfile({Text, "text"}, Base, Names, Read)));
    Read.normalize();
    ASSERT_EQ(Print(Read), Text) << "seed " << Seed;
  }
}

} // namespace
