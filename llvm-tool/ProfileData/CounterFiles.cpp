//===- CounterFiles.cpp - Reading what training builds count --------------===//

#include "ProfileData/CounterFiles.h"
#include "ProfileData/NameTable.h"
#include "ProfileData/RawProfile.h"
#include "Runtime/CounterFile.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/BinaryStreamReader.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include <map>

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct CounterFile {
  const CounterFileHeader *Header = nullptr;
  ArrayRef<CounterFileFunction> Functions;
  ArrayRef<uint64_t> Counters;
  ArrayRef<CounterFileValue> Values;
  ArrayRef<uint64_t> KeptCounters, KeptValues;
  StringRef Names;

  uint64_t total(uint64_t Live, uint64_t Kept) const {
    return Kept + (Header->Dumped ? 0 : Live);
  }
};
} // namespace

/// A process that was killed while it created the file leaves no functions.
static std::optional<CounterFile> parse(StringRef Bytes) {
  BinaryStreamReader Reader(Bytes, endianness::little);
  CounterFile File;
  if (errorToBool(Reader.readObject(File.Header)))
    return std::nullopt;
  const CounterFileHeader &H = *File.Header;
  if (!H.Magic)
    return File;
  if (H.Magic != COUNTER_FILE_MAGIC || !hasWholeBlocks(&H, Bytes.size()) ||
      (H.NumFunctions | H.NumCounters | H.NumValues | H.NamesSize) >> 32 ||
      errorToBool(Reader.readArray(File.Functions, H.NumFunctions)) ||
      errorToBool(Reader.readArray(File.Counters, H.NumCounters)) ||
      errorToBool(Reader.readArray(File.Values, H.NumValues)) ||
      errorToBool(Reader.readArray(File.KeptCounters, H.NumCounters)) ||
      errorToBool(Reader.readArray(File.KeptValues, H.NumValues)) ||
      errorToBool(Reader.readFixedString(File.Names, H.NamesSize)))
    return std::nullopt;
  for (const CounterFileFunction &F : File.Functions)
    if (!F.NumCounters || F.FirstCounter > H.NumCounters ||
        F.NumCounters > H.NumCounters - F.FirstCounter)
      return std::nullopt;
  return File;
}

bool pgo::isCounterFile(StringRef Path) {
  return Path.ends_with(COUNTER_FILE_SUFFIX);
}

void pgo::warnIfCountsWereLost(StringRef Path) {
  StringRef Name = sys::path::stem(Path);
  int Cause;
  if (!Name.consume_front(COUNTER_LOSS_PREFIX) || Name.getAsInteger(16, Cause))
    return;
  std::string Lost = (Path + ": the profile lacks the counts of ").str();
  switch (Cause) {
  case CounterLossNoSections:
    return reportWarning(Lost + "a module in which all instrumented objects "
                                "had their undefined symbols renamed",
                         "link one instrumented object as it was compiled");
  case CounterLossVersion:
    return reportWarning(Lost + "a module with counters of an unknown format",
                         "compile it with clang 19 to 22");
  case CounterLossSharedReset:
    return reportWarning(
        Path + ": the profile has counts that a process reset, since they "
               "could not be told from those of other processes",
        "call __llvm_profile_reset_counters directly, in a process that can "
        "open files");
  default:
    return reportWarning(Lost + "a process that could not map its file: " +
                         sys::StrError(Cause));
  }
}

bool pgo::isLoopRecord(const NamedInstrProfRecord &Record) {
  return Record.Name.starts_with(COUNTER_LOOP_PREFIX);
}

/// Gives the counters of a loop the form that they have in a profile.
static void moveCountsToValues(InstrProfRecord &Loop) {
  std::vector<InstrProfValueData> Values;
  for (auto [Repeats, Count] : enumerate(Loop.Counts))
    if (Count)
      Values.push_back({Repeats, Count});
  Loop.Counts = {0};
  Loop.addValueData(IPVK_MemOPSize, 0, Values, nullptr);
}

/// Takes the values of \p Site from the front of \p Slots.
static std::vector<InstrProfValueData>
takeSite(ArrayRef<CounterFileValue> &Slots, uint32_t Function, uint32_t Site) {
  std::map<uint64_t, uint64_t> Counts;
  while (!Slots.empty() && Slots[0].Function == Function &&
         Slots[0].Site == Site) {
    const CounterFileValue &Slot = Slots.consume_front();
    Counts[Slot.Value] += Slot.Count;
  }
  std::vector<InstrProfValueData> Values;
  Values.reserve(Counts.size());
  for (auto [Value, Count] : Counts)
    Values.push_back({Value, Count});
  return Values;
}

Expected<InstrProfKind>
pgo::readCounterFile(MemoryBufferRef Buffer,
                     function_ref<void(const NamedInstrProfRecord &)> Add) {
  auto Damaged = [&] {
    return makeFileError(Buffer.getBufferIdentifier(),
                         "not a whole counter file of this llvm-pgo",
                         "delete it, and run the training again");
  };
  std::optional<CounterFile> File = parse(Buffer.getBuffer());
  NameTable Names;
  if (!File || !Names.add(File->Names))
    return Damaged();
  if (File->Functions.empty())
    return InstrProfKind::Unknown;
  if (uint64_t Dropped = File->Header->DroppedValues)
    reportWarning(Buffer.getBufferIdentifier() + ": the targets of " +
                  Twine(Dropped) + " calls did not fit in the value table");

  std::vector<CounterFileValue> Used;
  for (auto [Slot, Kept] : zip_equal(File->Values, File->KeptValues))
    if (uint64_t Count =
            File->total(Slot.Count + valueInBlocks(File->Header, &Slot), Kept))
      Used.emplace_back(Slot).Count = Count;
  sort(Used, [](const CounterFileValue &A, const CounterFileValue &B) {
    return std::tie(A.Function, A.Site) < std::tie(B.Function, B.Site);
  });

  ArrayRef<CounterFileValue> Slots = Used;
  std::vector<NamedInstrProfRecord> Records;
  DenseSet<uint64_t> Seen;
  BumpPtrAllocator Memory;
  StringSaver LoopNames(Memory);
  for (auto [Index, F] : enumerate(File->Functions)) {
    // Counters that several records share are read once.
    bool IsFirst = Seen.insert(F.FirstCounter).second;
    if (!IsFirst && (Slots.empty() || Slots[0].Function != Index))
      continue;
    NamedInstrProfRecord &Record =
        Records.emplace_back(Names.lookup(F.NameHash), F.CFGHash,
                             std::vector<uint64_t>(F.NumCounters));
    for (uint64_t I = 0; IsFirst && I != F.NumCounters; ++I) {
      uint64_t At = F.FirstCounter + I;
      Record.Counts[I] =
          File->total(File->Counters[At] + counterInBlocks(File->Header, At),
                      File->KeptCounters[At]);
    }
    if (Record.Name.empty() && F.CFGHash == COUNTER_LOOP_HASH) {
      Record.Name = LoopNames.save(COUNTER_LOOP_PREFIX + Twine(F.NameHash));
      if (any_of(Record.Counts, identity()))
        moveCountsToValues(Record);
      else
        Records.pop_back();
      continue;
    }
    if (Record.Name.empty())
      return Damaged();
    uint32_t Site = 0;
    for (auto [Kind, NumSites] : enumerate(F.NumSites))
      for (uint32_t I = 0; I != NumSites; ++I)
        Record.addValueData(Kind, I, takeSite(Slots, Index, Site++), nullptr);
  }
  if (!Slots.empty())
    return Damaged();
  for_each(Records, Add);
  return RawProfile::kindOf(File->Header->Version);
}
