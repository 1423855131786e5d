//===- RawProfile.cpp - Summing raw profiles in place ---------------------===//
//
// A module's profile is, with each part padded to 8 bytes:
//
//   header | build IDs | records | counters | bitmaps | names | values
//
// InstrProfData.inc declares the header and the records. A record points to its
// counters and its bitmap relative to its own address at run time.
//
//===----------------------------------------------------------------------===//

#include "ProfileData/RawProfile.h"
#include "ProfileData/CounterSums.h"
#include "ProfileData/NameTable.h"

using namespace llvm;
using namespace llvm::pgo;

/// Moves \p Count objects, and the padding after them, from \p Bytes.
template <typename T>
static bool take(StringRef &Bytes, uint64_t Count, ArrayRef<T> &Result) {
  if (Count > Bytes.size() / sizeof(T))
    return false;
  Result = ArrayRef(reinterpret_cast<const T *>(Bytes.data()), Count);
  Bytes = Bytes.substr(alignTo(Count * sizeof(T), 8));
  return true;
}

/// Skips what \p Padding adds to the usual padding of a part of \p Size bytes.
static bool skipPadding(StringRef &Bytes, uint64_t Size, uint64_t Padding) {
  ArrayRef<char> Skipped;
  return (Size + Padding) % 8 == 0 && take(Bytes, Padding & ~7, Skipped);
}

static bool hasSites(const RawInstrProf::ProfileData<uint64_t> &Record) {
  return any_of(Record.NumValueSites, [](uint16_t N) { return N; });
}

/// Moves the ValueProfData of \p Record from \p Bytes, and calls \p Visit with
/// the kind, number and values of each site that has any.
template <typename Fn>
static bool takeValues(StringRef &Bytes,
                       const RawInstrProf::ProfileData<uint64_t> &Record,
                       Fn Visit) {
  // The total size and the number of kinds; then, for each kind, its number and
  // that of its sites, a byte for the length of each site, and the values.
  const char *Start = Bytes.data();
  ArrayRef<uint32_t> Head;
  if (!take(Bytes, 2, Head))
    return false;
  uint32_t NumKinds = 0;
  for (uint32_t Kind = IPVK_First; Kind <= IPVK_Last; ++Kind) {
    uint32_t NumSites = Record.NumValueSites[Kind];
    if (!NumSites)
      continue;
    ++NumKinds;
    ArrayRef<uint32_t> KindHead;
    ArrayRef<uint8_t> Lengths;
    if (!take(Bytes, 2, KindHead) || KindHead[0] != Kind ||
        KindHead[1] != NumSites || !take(Bytes, NumSites, Lengths))
      return false;
    for (uint32_t Site = 0; Site < NumSites; ++Site) {
      if (!Lengths[Site])
        continue;
      ArrayRef<InstrProfValueData> Values;
      if (!take(Bytes, Lengths[Site], Values))
        return false;
      Visit(Kind, Site, Values);
    }
  }
  return Head[0] == Bytes.data() - Start && Head[1] == NumKinds;
}

uint64_t RawProfile::Module::counterOffset(const Record &R) const {
  return R.CounterPtr + (&R - Records.data()) * sizeof(R) -
         Header->CountersDelta;
}

uint64_t RawProfile::Module::bitmapOffset(const Record &R) const {
  return R.BitmapPtr + (&R - Records.data()) * sizeof(R) - Header->BitmapDelta;
}

static bool fits(uint64_t Offset, uint64_t Size, uint64_t Limit) {
  return Offset <= Limit && Size <= Limit - Offset;
}

bool RawProfile::parseModule(StringRef &Bytes) {
  constexpr uint64_t UsualVariants =
      VARIANT_MASK_IR_PROF | VARIANT_MASK_CSIR_PROF | VARIANT_MASK_INSTR_ENTRY |
      VARIANT_MASK_INSTR_LOOP_ENTRIES;
  ArrayRef<RawInstrProf::Header> Headers;
  if (!take(Bytes, 1, Headers))
    return false;
  const RawInstrProf::Header &H = Headers.front();
  if (H.Magic != RawInstrProf::getMagic<uint64_t>() ||
      (H.Version & ~UsualVariants) != RawInstrProf::Version ||
      H.ValueKindLast != IPVK_Last || H.NumVTables || H.VNamesSize ||
      H.BinaryIdsSize % 8 || H.BinaryIdsSize > Bytes.size() ||
      (H.NumCounters && !H.NumData))
    return false;

  for (StringRef IDs = Bytes.take_front(H.BinaryIdsSize); !IDs.empty();) {
    ArrayRef<uint64_t> Length;
    if (!take(IDs, 1, Length) || !Length[0] ||
        !take(IDs, Length[0], BuildIDs.emplace_back()))
      return false;
  }
  Bytes = Bytes.drop_front(H.BinaryIdsSize);

  Module &M = Modules.emplace_back();
  M.Header = &H;
  ArrayRef<char> Names;
  if (!take(Bytes, H.NumData, M.Records) ||
      !skipPadding(Bytes, 0, H.PaddingBytesBeforeCounters) ||
      !take(Bytes, H.NumCounters, M.Counters) ||
      !skipPadding(Bytes, 0, H.PaddingBytesAfterCounters) ||
      !take(Bytes, H.NumBitmapBytes, M.Bitmap) ||
      !skipPadding(Bytes, H.NumBitmapBytes, H.PaddingBytesAfterBitmapBytes) ||
      !take(Bytes, H.NamesSize, Names))
    return false;
  M.Names = StringRef(Names.data(), Names.size());

  // No program counts to 2^56: LLVM's reader says that such a file is damaged.
  uint64_t AllBits = 0;
  for (uint64_t Count : M.Counters)
    AllBits |= Count;
  if (AllBits >> 56)
    return false;

  M.Values = Bytes;
  for (const Record &R : M.Records) {
    uint64_t Offset = M.counterOffset(R);
    if (!R.NumCounters || Offset % 8 ||
        !fits(Offset / 8, R.NumCounters, M.Counters.size()) ||
        (R.NumBitmapBytes &&
         !fits(M.bitmapOffset(R), R.NumBitmapBytes, M.Bitmap.size())) ||
        R.NumValueSites[IPVK_VTableTarget] ||
        (hasSites(R) && !takeValues(Bytes, R, [](auto...) {})))
      return false;
  }
  return true;
}

std::optional<RawProfile> RawProfile::parse(StringRef Bytes) {
  RawProfile Profile;
  if (Bytes.size() % 8)
    return std::nullopt;
  do {
    if (!Profile.parseModule(Bytes))
      return std::nullopt;
  } while (!Bytes.empty());
  return Profile;
}

InstrProfKind RawProfile::kind() const {
  // A module in which nothing was instrumented has no flags of its own.
  uint64_t Version = 0;
  for (const Module &M : Modules)
    Version |= M.Header->Version;
  return kindOf(Version);
}

InstrProfKind RawProfile::kindOf(uint64_t Version) {
  InstrProfKind Kind = Version & VARIANT_MASK_IR_PROF
                           ? InstrProfKind::IRInstrumentation
                           : InstrProfKind::Unknown;
  if (Version & VARIANT_MASK_CSIR_PROF)
    Kind |= InstrProfKind::ContextSensitive;
  if (Version & VARIANT_MASK_INSTR_ENTRY)
    Kind |= InstrProfKind::FunctionEntryInstrumentation;
  if (Version & VARIANT_MASK_INSTR_LOOP_ENTRIES)
    Kind |= InstrProfKind::LoopEntriesInstrumentation;
  return Kind;
}

bool RawProfile::hasFunctions() const {
  return any_of(Modules, [](const Module &M) { return !M.Records.empty(); });
}

/// Names the targets of indirect calls, which a raw profile gives as addresses
/// in its own process.
class RawProfile::TargetNames {
public:
  explicit TargetNames(ArrayRef<Module> Modules)
      : Modules(Modules), Tables(Modules.size()) {}

  /// The hash of the name of the function at \p Address, or 0.
  uint64_t lookup(const Module &Caller, uint64_t Address) {
    if (uint64_t Name = lookupIn(Caller, Address))
      return Name;
    // Plug-ins that were loaded in turn may have had the same address.
    uint64_t Found = 0;
    for (const Module &M : Modules) {
      uint64_t Name = lookupIn(M, Address);
      if (Name && Found && Name != Found)
        return 0;
      Found |= Name;
    }
    return Found;
  }

private:
  using Table = DenseMap<uint64_t, uint64_t>;

  static bool isAddress(uint64_t Value) { return int64_t(Value) > 0; }

  uint64_t lookupIn(const Module &M, uint64_t Address) {
    std::optional<Table> &Names = Tables[&M - Modules.data()];
    if (!Names) {
      Names.emplace(M.Records.size());
      for (const Record &R : M.Records)
        if (isAddress(R.FunctionPointer))
          Names->try_emplace(R.FunctionPointer, R.NameRef);
    }
    return isAddress(Address) ? Names->lookup(Address) : 0;
  }

  ArrayRef<Module> Modules;
  SmallVector<std::optional<Table>, 2> Tables;
};

static FunctionKey keyOf(const RawInstrProf::ProfileData<uint64_t> &Record) {
  FunctionKey Key;
  Key.NameRef = Record.NameRef;
  Key.Hash = Record.FuncHash;
  Key.NumCounters = Record.NumCounters;
  Key.NumBitmapBytes = Record.NumBitmapBytes;
  copy(Record.NumValueSites, Key.NumSites.begin());
  return Key;
}

bool RawProfile::addTo(CounterSums &Sums, const WeightedFile &From) const {
  std::vector<FunctionSum *> Functions;
  NameTable Names;
  for (const Module &M : Modules)
    for (const Record &R : M.Records)
      Functions.push_back(Sums.find(keyOf(R)));
  if (is_contained(Functions, nullptr)) {
    if (!all_of(Modules, [&](const Module &M) { return Names.add(M.Names); }))
      return false;
    for (const Module &M : Modules)
      for (const Record &R : M.Records)
        if (Names.lookup(R.NameRef).empty())
          return false;
  }

  TargetNames Targets(Modules);
  SmallVector<InstrProfValueData, 32> Values;
  auto Known = Functions.begin();
  for (const Module &M : Modules) {
    StringRef ValueBytes = M.Values;
    for (const Record &R : M.Records) {
      FunctionSum *Sum = *Known++;
      if (!Sum)
        Sum = &Sums.findOrInsert(keyOf(R), Names.lookup(R.NameRef), From.Path);
      Sum->addCounts(M.Counters.slice(M.counterOffset(R) / 8, R.NumCounters),
                     From.Weight);
      if (R.NumBitmapBytes)
        Sum->addBitmap(M.Bitmap.slice(M.bitmapOffset(R), R.NumBitmapBytes));
      if (!hasSites(R))
        continue;
      takeValues(
          ValueBytes, R,
          [&](uint32_t Kind, uint32_t Site, ArrayRef<InstrProfValueData> Raw) {
            Values.assign(Raw.begin(), Raw.end());
            if (Kind == IPVK_IndirectCallTarget)
              for (InstrProfValueData &Target : Values)
                Target.Value = Targets.lookup(M, Target.Value);
            Sum->addValues(Kind, Site, Values, From.Weight);
          });
    }
  }
  return true;
}
