//===- MappingHistory.cpp - The mappings of every process, over time ------===//

#include "AddressSpace/MappingHistory.h"
#include <set>

using namespace llvm;
using namespace llvm::pgo;

static uint64_t endOf(const ProcessEvent &Mapping) {
  return SaturatingAdd(Mapping.Address, Mapping.Size);
}

MappingHistory::MappingHistory(
    ArrayRef<ProcessEvent> Events,
    function_ref<bool(const ProcessEvent &)> IsWanted, bool ForksMayBeMissing)
    : ForksMayBeMissing(ForksMayBeMissing) {
  WantedProcesses.Parent = &AnyProcess;
  const Image *UnknownOrigin = ForksMayBeMissing ? &WantedProcesses : nullptr;
  std::set<int32_t> WantedPids;
  for (const ProcessEvent &Event : Events) {
    if (Event.Kind == ProcessEvent::Exec) {
      startImage(Event.Pid, Event.Time, nullptr);
      WantedPids.erase(Event.Pid);
    } else if (Event.Kind == ProcessEvent::Fork) {
      const Image *Parent = imageAt(Event.ParentPid, Event.Time);
      startImage(Event.Pid, Event.Time, Parent ? Parent : UnknownOrigin)
          .ForkTime = Event.Time;
    } else if (!Event.Executable) {
      continue;
    } else if (Event.Pid == KernelPid) {
      Kernel.Mappings.push_back(&Event);
    } else {
      if (!Processes.count(Event.Pid))
        startImage(Event.Pid, 0, UnknownOrigin);
      Processes[Event.Pid].back()->Mappings.push_back(&Event);
      if (IsWanted(Event))
        WantedPids.insert(Event.Pid);
      (WantedPids.count(Event.Pid) ? WantedProcesses : AnyProcess)
          .Mappings.push_back(&Event);
    }
  }
  for (Image &I : Images)
    I.buildTree();
  for (Image *I : {&Kernel, &AnyProcess, &WantedProcesses})
    I->buildTree();
}

MappingHistory::Image &MappingHistory::startImage(int32_t Pid, uint64_t Time,
                                                  const Image *Parent) {
  Image &New = Images.emplace_back();
  New.Start = Time;
  New.Parent = Parent;
  Processes[Pid].push_back(&New);
  return New;
}

void MappingHistory::Image::buildTree() {
  for (const ProcessEvent *Mapping : Mappings)
    append_range(Bounds, std::array{Mapping->Address, endOf(*Mapping)});
  sort(Bounds);
  Bounds.erase(unique(Bounds), Bounds.end());
  Bounds.shrink_to_fit();

  Tree.resize(2 * Bounds.size());
  auto LeafAt = [&](uint64_t Bound) {
    return Bounds.size() + (lower_bound(Bounds, Bound) - Bounds.begin());
  };
  for (auto [Index, Mapping] : enumerate(Mappings))
    for (size_t Low = LeafAt(Mapping->Address), High = LeafAt(endOf(*Mapping));
         Low < High; Low /= 2, High /= 2) {
      if (Low % 2)
        Tree[Low++].push_back(Index);
      if (High % 2)
        Tree[--High].push_back(Index);
    }
}

uint32_t MappingHistory::Image::visibleAt(uint64_t Time) const {
  return partition_point(
             Mappings, [&](const ProcessEvent *M) { return M->Time <= Time; }) -
         Mappings.begin();
}

/// Shrinks \p Result to the leaf of \p Address, and sets its mapping if one of
/// the first \p Visible covers that.
void MappingHistory::Image::narrow(uint32_t Visible, uint64_t Address,
                                   Region &Result) const {
  auto After = upper_bound(Bounds, Address);
  if (After != Bounds.end())
    Result.Last = std::min(Result.Last, *After - 1);
  if (After == Bounds.begin())
    return;
  Result.First = std::max(Result.First, After[-1]);

  int64_t Latest = -1;
  for (size_t Node = Bounds.size() + (After - Bounds.begin()) - 1; Node;
       Node /= 2)
    if (auto Hidden = lower_bound(Tree[Node], Visible);
        Hidden != Tree[Node].begin())
      Latest = std::max<int64_t>(Latest, Hidden[-1]);
  if (Latest >= 0)
    Result.Mapping = Mappings[Latest];
}

const MappingHistory::Image *MappingHistory::imageAt(int32_t Pid,
                                                     uint64_t Time) const {
  auto Found = Processes.find(Pid);
  if (Found == Processes.end())
    return nullptr;
  auto After = partition_point(
      Found->second, [&](const Image *I) { return I->Start <= Time; });
  return After == Found->second.begin() ? nullptr : After[-1];
}

MappingHistory::View MappingHistory::viewAt(int32_t Pid, uint64_t Time) const {
  View Result = {imageAt(Pid, Time), Time, Kernel.visibleAt(Time)};
  if (!Result.Newest && (Pid == UnknownPid || ForksMayBeMissing))
    Result.Newest = &WantedProcesses;
  for (const Image *I = Result.Newest; I; I = I->ForkTime ? nullptr : I->Parent)
    Result.Version += I->visibleAt(Time);
  return Result;
}

MappingHistory::Region MappingHistory::lookup(View Space,
                                              uint64_t Address) const {
  Region Result;
  uint64_t Time = Space.Time;
  for (const Image *I = Space.Newest; I && !Result.Mapping; I = I->Parent) {
    I->narrow(I->visibleAt(Time), Address, Result);
    Time = I->ForkTime.value_or(Time);
  }
  // It comes last: with its addresses hidden, the kernel claims them all.
  if (!Result.Mapping)
    Kernel.narrow(Kernel.visibleAt(Space.Time), Address, Result);
  return Result;
}
