//===- AddressSpaceTest.cpp - Properties of the load-address model --------===//

#include "AddressSpace/LoadBias.h"
#include "AddressSpace/MappingHistory.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace llvm::pgo;

namespace {

constexpr int32_t NumPids = 4;
constexpr uint64_t NumAddresses = 40;

std::vector<ProcessEvent> randomEvents(std::mt19937 &Random) {
  std::vector<ProcessEvent> Events(60);
  for (auto [Index, Event] : enumerate(Events)) {
    Event.Time = 2 * Index + 1;
    Event.Pid = Random() % NumPids;
    Event.ParentPid = (Event.Pid + 1 + Random() % (NumPids - 1)) % NumPids;
    Event.Address = Random() % NumAddresses;
    Event.Size = Random() % 12;
    Event.Executable = Random() % 8;
    if (Random() % 4 == 0)
      Event.Kind = Random() % 3 ? ProcessEvent::Fork : ProcessEvent::Exec;
  }
  return Events;
}

/// The model keeps a page table for each process, and replays the events.
TEST(MappingHistory, AgreesWithPageTables) {
  using PageTable = std::array<const ProcessEvent *, 2 * NumAddresses>;
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    std::mt19937 Random(Seed);
    std::vector<ProcessEvent> Events = randomEvents(Random);
    MappingHistory History(Events, [](auto &) { return true; }, false);
    std::array<PageTable, NumPids> Tables = {}, Before = {};
    std::array<MappingHistory::View, NumPids> Views;

    for (const ProcessEvent &Event : Events) {
      PageTable &Own = Tables[Event.Pid];
      if (Event.Kind == ProcessEvent::Fork)
        Own = Tables[Event.ParentPid];
      else if (Event.Kind == ProcessEvent::Exec)
        Own = {};
      else if (Event.Executable)
        std::fill_n(Own.begin() + Event.Address, Event.Size, &Event);

      for (int32_t Pid = 0; Pid < NumPids; ++Pid) {
        MappingHistory::View View =
            History.viewAt(Pid, Event.Time + Random() % 2);
        if (std::exchange(Views[Pid], View) == View)
          ASSERT_EQ(Tables[Pid], Before[Pid]) << "seed " << Seed;
        uint64_t Address = Random() % Own.size();
        MappingHistory::Region Region = History.lookup(View, Address);
        ASSERT_TRUE(Region.First <= Address && Address <= Region.Last);
        for (uint64_t A = Region.First; A <= Region.Last && A < Own.size(); ++A)
          ASSERT_EQ(Region.Mapping, Tables[Pid][A]) << "seed " << Seed;
      }
      Before = Tables;
    }
  }
}

/// Lays segments out as lld does, packed in the file or each on a new page, and
/// maps them as a loader does.
TEST(LoadBias, IsRecoveredFromEachCodeMapping) {
  for (unsigned Seed = 0; Seed < 2000; ++Seed) {
    std::mt19937_64 Random(Seed);
    uint64_t Page = 4096 << 2 * (Random() % 3), Alignment = 65536;
    bool IsPacked = Random() % 2;
    std::vector<Segment> Segments;
    uint64_t Offset = 0, Address = Random() % 2 ? 0 : 0x400000;
    for (bool Executable : {false, true, false, true}) {
      // Two code segments in one page of the file would be mapped alike.
      if (!IsPacked || Segments.size() == 3)
        Offset = alignTo(Offset, Alignment);
      Address = alignTo(Address, Alignment) + Offset % Alignment;
      uint64_t Size = 1 + Random() % (1 << Random() % 20);
      Segments.push_back({Address, Offset, Size, Executable});
      Offset += Size;
      Address += Size;
    }

    uint64_t Bias = Random() % (1 << 30) * Alignment;
    for (const Segment &S : Segments) {
      if (!S.Executable)
        continue;
      uint64_t Slack = S.Address % Page;
      std::optional<LoadBias> Found = LoadBias::fromMapping(
          Segments, Bias + S.Address - Slack, alignTo(S.FileSize + Slack, Page),
          S.FileOffset - Slack);
      ASSERT_TRUE(Found) << "seed " << Seed;
      ASSERT_EQ(Found->toLinkTime(Bias + S.Address), S.Address)
          << "seed " << Seed;
    }
  }
}

} // namespace
