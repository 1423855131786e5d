//===- CounterFiles.cpp - Reading what training builds count --------------===//

#include "Profile/CounterFiles.h"
#include "Profile/NameTable.h"
#include "Profile/RawProfile.h"
#include "Runtime/CounterFile.h"
#include "Support/Diagnostics.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/Support/BinaryStreamReader.h"
#include <map>

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct CounterFile {
  const CounterFileHeader *Header = nullptr;
  ArrayRef<CounterFileFunction> Functions;
  ArrayRef<uint64_t> Counters;
  ArrayRef<CounterFileValue> Values;
  StringRef Names;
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
  if (H.Magic != COUNTER_FILE_MAGIC ||
      (H.NumFunctions | H.NumCounters | H.NumValues | H.NamesSize) >> 32 ||
      errorToBool(Reader.readArray(File.Functions, H.NumFunctions)) ||
      errorToBool(Reader.readArray(File.Counters, H.NumCounters)) ||
      errorToBool(Reader.readArray(File.Values, H.NumValues)) ||
      errorToBool(Reader.readFixedString(File.Names, H.NamesSize)))
    return std::nullopt;
  for (const CounterFileFunction &F : File.Functions)
    if (!F.NumCounters || F.FirstCounter > H.NumCounters ||
        F.NumCounters > H.NumCounters - F.FirstCounter)
      return std::nullopt;
  return File;
}

/// DenseMap reserves the two highest keys.
static uint64_t keyOf(uint64_t Place) { return Place & INT64_MAX; }

bool pgo::isCounterFile(StringRef Path) {
  return Path.ends_with(COUNTER_FILE_SUFFIX);
}

void pgo::addCallTargets(StringRef Path, CallTargets &Targets) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (auto File = Buffer ? parse((*Buffer)->getBuffer()) : std::nullopt)
    for (const CounterFileFunction &F : File->Functions)
      if (F.Place)
        Targets.try_emplace(keyOf(F.Place), F.NameHash);
}

/// Takes the values of \p Site from the front of \p Slots. Targets outside the
/// instrumented code are summed as the value 0, as in a raw profile.
static std::vector<InstrProfValueData>
takeSite(ArrayRef<CounterFileValue> &Slots, uint32_t Function, uint32_t Site,
         const CallTargets *Targets) {
  std::map<uint64_t, uint64_t> Counts;
  while (!Slots.empty() && Slots[0].Function == Function &&
         Slots[0].Site == Site) {
    const CounterFileValue &Slot = Slots.consume_front();
    Counts[Targets ? Targets->lookup(keyOf(Slot.Value)) : Slot.Value] +=
        Slot.Count;
  }
  std::vector<InstrProfValueData> Values;
  Values.reserve(Counts.size());
  for (auto [Value, Count] : Counts)
    Values.push_back({Value, Count});
  return Values;
}

Expected<InstrProfKind>
pgo::readCounterFile(MemoryBufferRef Buffer, const CallTargets &Targets,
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
  copy_if(File->Values, std::back_inserter(Used),
          [](const CounterFileValue &Slot) { return Slot.Count; });
  sort(Used, [](const CounterFileValue &A, const CounterFileValue &B) {
    return std::tie(A.Function, A.Site) < std::tie(B.Function, B.Site);
  });

  ArrayRef<CounterFileValue> Slots = Used;
  std::vector<NamedInstrProfRecord> Records;
  for (auto [Index, F] : enumerate(File->Functions)) {
    NamedInstrProfRecord &Record = Records.emplace_back(
        Names.lookup(F.NameHash), F.CFGHash,
        File->Counters.slice(F.FirstCounter, F.NumCounters).vec());
    if (Record.Name.empty())
      return Damaged();
    uint32_t Site = 0;
    for (auto [Kind, NumSites] : enumerate(F.NumSites))
      for (uint32_t I = 0; I != NumSites; ++I)
        Record.addValueData(
            Kind, I,
            takeSite(Slots, Index, Site++,
                     Kind == IPVK_MemOPSize ? nullptr : &Targets),
            nullptr);
  }
  if (!Slots.empty())
    return Damaged();
  for_each(Records, Add);
  return RawProfile::kindOf(File->Header->Version);
}
