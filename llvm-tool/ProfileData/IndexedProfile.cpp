//===- IndexedProfile.cpp - Writing the indexed form of counters ----------===//
//
// The file is little-endian, and each part is padded to 8 bytes:
//
//   header | summary | second stage's summary | table of names | the rest
//
// InstrProfWriter copies, hashes and sorts every name again, which takes longer
// than all the summing before it. So it writes a file without functions, and we
// replace the summaries and the table, and move the rest: build IDs, the names
// of vtables, and temporal traces.
//
//===----------------------------------------------------------------------===//

#include "ProfileData/IndexedProfile.h"
#include "ProfileData/CounterFiles.h"
#include "ProfileData/CounterSummary.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/OnDiskHashTable.h"

using namespace llvm;
using namespace llvm::pgo;

static void writeWords(raw_ostream &OS, ArrayRef<uint64_t> Words) {
  support::endian::write_array(OS, Words, endianness::little);
}

namespace {
/// An entry of the table is a name and all the records that have it.
struct TableEntry {
  using key_type = const IndexedRecord *;
  using key_type_ref = key_type;
  using data_type = ArrayRef<IndexedRecord>;
  using data_type_ref = data_type;
  using hash_value_type = uint64_t;
  using offset_type = uint64_t;

  // NOLINTBEGIN(readability-identifier-naming)
  static uint64_t ComputeHash(key_type First) { return First->NameRef; }

  static std::pair<uint64_t, uint64_t>
  EmitKeyDataLength(raw_ostream &OS, key_type First, data_type Records) {
    uint64_t Size = 0;
    for (const IndexedRecord &R : Records)
      Size += 8 * (3 + R.Counts.size() + R.BitmapBytes.size()) +
              ValueProfData::getSize(R);
    writeWords(OS, {First->Name.size(), Size});
    return {First->Name.size(), Size};
  }

  static void EmitKey(raw_ostream &OS, key_type First, uint64_t) {
    OS << First->Name;
  }

  static void EmitData(raw_ostream &OS, key_type, data_type Records, uint64_t) {
    for (const IndexedRecord &R : Records) {
      writeWords(OS, {R.Hash, R.Counts.size()});
      writeWords(OS, R.Counts);
      writeWords(OS, R.BitmapBytes.size());
      for (uint8_t Byte : R.BitmapBytes)
        writeWords(OS, Byte);
      std::unique_ptr<ValueProfData> Values = ValueProfData::serializeFrom(R);
      uint32_t Size = Values->getSize();
      Values->swapBytesFromHost(endianness::little);
      OS.write(reinterpret_cast<const char *>(Values.get()), Size);
    }
  }
  // NOLINTEND(readability-identifier-naming)
};
} // namespace

static void writeSummary(raw_ostream &OS, ArrayRef<IndexedRecord> Records,
                         bool SecondStage) {
  CounterSummary Counts(ProfileSummaryBuilder::DefaultCutoffs);
  for (const IndexedRecord &R : Records)
    if (NamedInstrProfRecord::hasCSFlagInHash(R.Hash) == SecondStage &&
        !isLoopRecord(R))
      Counts.add(R);
  ProfileSummary S = Counts.finish();
  writeWords(
      OS, {IndexedInstrProf::Summary::NumKinds, S.getDetailedSummary().size()});
  // In the order of Summary::SummaryFieldKind.
  writeWords(OS,
             {S.getNumFunctions(), S.getNumCounts(), S.getMaxFunctionCount(),
              S.getMaxCount(), S.getMaxInternalCount(), S.getTotalCount()});
  for (const ProfileSummaryEntry &Entry : S.getDetailedSummary())
    writeWords(OS, {Entry.Cutoff, Entry.MinCount, Entry.NumCounts});
}

/// Returns the offset of the buckets.
static uint64_t writeTable(raw_ostream &OS, ArrayRef<IndexedRecord> Records) {
  OnDiskChainedHashTableGenerator<TableEntry> Table;
  while (!Records.empty()) {
    ArrayRef<IndexedRecord> Namesakes =
        Records.take_while([&](const IndexedRecord &R) {
          return R.NameRef == Records[0].NameRef;
        });
    Table.insert(Namesakes.data(), Namesakes);
    Records = Records.drop_front(Namesakes.size());
  }
  return Table.Emit(OS);
}

Expected<SmallString<0>>
pgo::encodeIndexedProfile(ArrayRef<IndexedRecord> Records,
                          InstrProfWriter &Rest) {
  using IndexedInstrProf::Header;
  std::string Empty;
  raw_string_ostream EmptyOS(Empty);
  if (Error E = Rest.write(EmptyOS))
    return E;
  Header Old = cantFail(Header::readFromBuffer(StringRef(Empty).bytes_begin()));

  SmallString<0> Bytes(StringRef(Empty).take_front(Old.size()));
  raw_svector_ostream OS(Bytes);
  auto Patch = [&](size_t Field, uint64_t Offset) {
    support::endian::write64le(&Bytes[Field], Offset);
  };
  writeSummary(OS, Records, /*SecondStage=*/false);
  if (Old.Version & VARIANT_MASK_CSIR_PROF)
    writeSummary(OS, Records, /*SecondStage=*/true);
  Patch(offsetof(Header, HashOffset), writeTable(OS, Records));

  // The build IDs are always there, and come first.
  uint64_t Shift = Bytes.size() - Old.BinaryIdOffset;
  Patch(offsetof(Header, BinaryIdOffset), Old.BinaryIdOffset + Shift);
  if (uint64_t Offset = Old.TemporalProfTracesOffset)
    Patch(offsetof(Header, TemporalProfTracesOffset), Offset + Shift);
  if (uint64_t Offset = Old.VTableNamesOffset)
    Patch(offsetof(Header, VTableNamesOffset), Offset + Shift);
  OS << StringRef(Empty).drop_front(Old.BinaryIdOffset);
  return Bytes;
}
