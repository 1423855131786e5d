//===- VTableLoads.cpp - Which virtual tables were loaded from ------------===//

#include "Samples/VTableLoads.h"
#include "AddressSpace/BinarySet.h"
#include "AddressSpace/LoadBias.h"
#include "Trace/PerfScriptLines.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<std::vector<VTableCount>>
pgo::countVTableLoads(const ProfiledBinary &Binary, StringRef Dump,
                      std::optional<int32_t> OnlyPid) {
  Expected<BinarySet> Set = BinarySet::create({&Binary.file()});
  if (!Set)
    return Set.takeError();

  // The bias that a process's code gives holds for its data too.
  std::map<int32_t, LoadBias> Biases;
  std::map<std::pair<uint64_t, StringRef>, uint64_t> Loads;
  for (StringRef Line : split(Dump, '\n')) {
    if (std::optional<ProcessEvent> Event = parseProcessEvent(Line)) {
      if (Event->Kind == ProcessEvent::Exec) {
        Biases.erase(Event->Pid);
      } else if (Event->Kind == ProcessEvent::Fork) {
        if (auto Parent = Biases.find(Event->ParentPid); Parent != Biases.end())
          Biases[Event->Pid] = Parent->second;
      } else if (Event->Executable &&
                 Set->identify(Event->Path, Event->BuildID).Kind >=
                     BinarySet::SameName) {
        if (auto Bias =
                LoadBias::fromMapping(Binary.file().segments(), Event->Address,
                                      Event->Size, Event->FileOffset))
          Biases[Event->Pid] = *Bias;
      }
      continue;
    }

    std::optional<DataAccess> Access = parseDataAccess(Line);
    if (!Access || Access->Pid != OnlyPid.value_or(Access->Pid))
      continue;
    auto Bias = Biases.find(Access->Pid);
    if (Bias == Biases.end())
      continue;
    const Symbol *Data =
        Binary.symbols().findData(Bias->second.toLinkTime(Access->Address));
    if (Data && Data->name().starts_with("_ZTV"))
      ++Loads[{Bias->second.toLinkTime(Access->IP), Data->name()}];
  }

  std::vector<VTableCount> Result;
  Result.reserve(Loads.size());
  for (const auto &[Load, Count] : Loads)
    Result.push_back({Load.first, Load.second, Count});
  return Result;
}
