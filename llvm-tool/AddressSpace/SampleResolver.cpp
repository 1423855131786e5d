//===- SampleResolver.cpp - From run-time addresses to binaries -----------===//

#include "AddressSpace/SampleResolver.h"
#include "llvm/ADT/BitVector.h"

using namespace llvm;
using namespace llvm::pgo;

static std::vector<ProcessEvent> sortByTime(std::vector<ProcessEvent> Events) {
  std::vector<std::pair<uint64_t, size_t>> Order;
  for (auto [Index, Event] : enumerate(Events))
    Order.emplace_back(Event.Time, Index);
  sort(Order);
  std::vector<ProcessEvent> Sorted;
  Sorted.reserve(Events.size());
  for (size_t Index : make_second_range(Order))
    Sorted.push_back(std::move(Events[Index]));
  return Sorted;
}

AddressSpaces::AddressSpaces(Recording &Input, const BinarySet &Binaries,
                             std::optional<int32_t> OnlyPid)
    : Binaries(Binaries), OnlyPid(OnlyPid),
      Events(sortByTime(std::move(Input.Events))), Placements(Events.size()) {
  LacksChosenPid = OnlyPid && !Events.empty() &&
                   none_of(Events, [&](const ProcessEvent &Event) {
                     return Event.Pid == OnlyPid;
                   });
  placeFiles();
  placeHugePages();
  if (Input.IsText)
    assumeBinary();
  History.emplace(
      Events,
      [&](const ProcessEvent &Map) {
        return placementOf(Map).Bias.has_value();
      },
      /*ForksMayBeMissing=*/Input.IsText);
}

void AddressSpaces::placeFiles() {
  BitVector SeenByPath(Binaries.size());
  for (auto [Event, Place] : zip(Events, Placements)) {
    if (Event.Kind != ProcessEvent::Map || !Event.Executable)
      continue;
    Place.Match = Binaries.identify(Event.Path, Event.BuildID);
    if (Place.Match.Kind == BinarySet::SamePath)
      SeenByPath.set(Place.Match.Binary);
  }

  for (auto [Event, Place] : zip(Events, Placements)) {
    unsigned Binary = Place.Match.Binary;
    // If the file itself ran, a namesake elsewhere is something else.
    if (Place.Match.Kind == BinarySet::SameName && SeenByPath[Binary])
      Place.Match = {};
    if (Place.Match.Kind < BinarySet::SameName)
      continue;
    const BinaryFile &File = Binaries[Binary];
    // The kernel's "mapping" is not of a file: it starts at _text.
    Place.Bias = Event.Pid == KernelPid && Binaries.isKernel(Binary)
                     ? LoadBias::fromAnchor(Event.Address,
                                            File.firstCodeSegment().Address)
                     : LoadBias::fromMapping(File.segments(), Event.Address,
                                             Event.Size, Event.FileOffset);
  }
}

static constexpr uint64_t HugePageSize = 2 << 20;

static bool mayBeHugePages(const ProcessEvent &Event) {
  StringRef Path = Event.Path;
  return Event.Kind == ProcessEvent::Map && Event.Executable &&
         Event.BuildID.empty() &&
         (Event.Address | Event.Size) % HugePageSize == 0 &&
         (Path.empty() || Path.starts_with("//anon") ||
          Path.starts_with("[anon") || Path.starts_with("/anon_hugepage") ||
          Path.ends_with(" (deleted)"));
}

bool AddressSpaces::holdsMovedCode(const ProcessEvent &Mapping,
                                   const Placement &File) const {
  return any_of(Binaries.segmentsOf(File.Match.Binary), [&](const Segment &S) {
    uint64_t Begin = File.Bias->toRunTime(S.Address);
    return Mapping.Address >= alignDown(Begin, HugePageSize) &&
           Mapping.Address + Mapping.Size <=
               alignTo(Begin + S.FileSize, HugePageSize);
  });
}

/// A program moves its code onto huge pages by mapping anonymous memory over
/// it, with the same bytes. If perf attached later, what is left of the file's
/// own mapping may be listed after that memory.
void AddressSpaces::placeHugePages() {
  if (none_of(Events, mayBeHugePages))
    return;
  struct Process {
    SmallVector<size_t, 2> Files, Unexplained;
  };
  std::map<int32_t, Process> Processes;
  auto Explain = [&](size_t Huge, size_t File) {
    bool Fits = holdsMovedCode(Events[Huge], Placements[File]);
    if (Fits)
      Placements[Huge] = Placements[File];
    return Fits;
  };

  for (size_t Index = 0; Index < Events.size(); ++Index) {
    const ProcessEvent &Event = Events[Index];
    Process &P = Processes[Event.Pid];
    if (Event.Kind == ProcessEvent::Fork) {
      P = {Processes[Event.ParentPid].Files, {}};
    } else if (Event.Kind == ProcessEvent::Exec) {
      P = {};
    } else if (Placements[Index].Bias) {
      erase_if(P.Unexplained, [&](size_t Huge) {
        return Events[Huge].Address + Events[Huge].Size == Event.Address &&
               Explain(Huge, Index);
      });
      erase_if(P.Files, [&](size_t File) {
        return Events[File].Address == Event.Address;
      });
      P.Files.push_back(Index);
    } else if (mayBeHugePages(Event) &&
               none_of(reverse(P.Files),
                       [&](size_t File) { return Explain(Index, File); })) {
      P.Unexplained = {Index};
    }
  }
}

void AddressSpaces::assumeBinary() {
  for (auto [Event, Place] : zip(Events, Placements))
    if (Place.Bias || (!Event.BuildID.empty() && Event.Pid != KernelPid))
      return;
  for (unsigned Index = 0; Index < Binaries.size() && !Assumed; ++Index)
    if (!Binaries.isKernel(Index) &&
        (Binaries.size() == 1 || !Binaries[Index].isPositionIndependent()))
      Assumed = Index;
}

void SampleResolver::enter(const Sample &S) {
  int32_t Pid = S.Pid == UnknownPid ? Spaces.OnlyPid.value_or(S.Pid) : S.Pid;
  MappingHistory::View Next = Spaces.History->viewAt(Pid, S.Time);
  if (Next == Space)
    return;
  Space = Next;
  Own = {};
  NumLookedUp = 0;
}

const SampleResolver::CachedRegion &
SampleResolver::findSlowly(uint64_t Address) {
  const CachedRegion *Found = nullptr;
  for (const CachedRegion &R : ArrayRef(Recent).take_front(NumLookedUp))
    if (Address - R.First < R.Size)
      Found = &R;
  if (!Found)
    Found = &(Recent[NumLookedUp++ % Recent.size()] = lookUp(Address));
  if (Found->Mask)
    Own = *Found;
  return *Found;
}

SampleResolver::CachedRegion SampleResolver::lookUp(uint64_t Address) const {
  MappingHistory::Region Region = Spaces.History->lookup(Space, Address);
  std::optional<unsigned> Binary = Spaces.Assumed;
  LoadBias Bias;
  if (Region.Mapping)
    if (const auto &Place = Spaces.placementOf(*Region.Mapping); Place.Bias) {
      Binary = Place.Match.Binary;
      Bias = *Place.Bias;
    }

  CachedRegion Result;
  if (Binary)
    for (const auto &S : Spaces.Binaries.segmentsOf(*Binary)) {
      uint64_t Begin = Bias.toRunTime(S.Address), End = Begin + S.FileSize;
      for (uint64_t Bound : {Begin, End})
        if (Bound <= Address)
          Region.First = std::max(Region.First, Bound);
        else
          Region.Last = std::min(Region.Last, Bound - 1);
      if (Address - Begin < S.FileSize) {
        Result.Delta = S.First - CodeID(Begin);
        Result.Mask = ~CodeID(0);
      }
    }
  Result.First = Region.First;
  Result.Size = SaturatingAdd<uint64_t>(Region.Last - Region.First, 1);
  Result.Mapping = Region.Mapping;
  return Result;
}
