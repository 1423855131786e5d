//===- SampleCounter.cpp - From recordings to counts by address -----------===//
//
// Each thread sums into tables of its own, keyed by code numbers. Only distinct
// keys are ever checked against the binary.
//
//===----------------------------------------------------------------------===//

#include "Samples/SampleCounter.h"
#include "Samples/ThreadCounter.h"
#include "Support/Diagnostics.h"
#include "Trace/RecordingFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {

class SampleCounter {
public:
  SampleCounter(const ProfiledBinaries &Binaries, const BinarySet &Set,
                const CountOptions &Opts);

  Error read(StringRef Path);
  SampleCounts finish();

private:
  /// What the recordings said of one binary.
  struct Sighting {
    bool Mapped = false;
    /// The recording that was read as if the binary had not been moved.
    std::string AssumedIn;
    /// Set if a file of its name but of another build has samples.
    std::string OtherBuild;
  };

  Error chooseMethod(const Recording &Input);
  void noteMappings(const Recording &Input, const AddressSpaces &Spaces);
  void noteOtherFiles(const Recording &Input, const AddressSpaces &Spaces);
  void collectTraces();
  void finishBinary(unsigned Index);

  CountingSetup Shared;
  std::deque<ThreadCounter> Threads;
  std::vector<Sighting> Sightings;
  std::string FirstPath;
  SampleCounts Result;
};

} // namespace

SampleCounter::SampleCounter(const ProfiledBinaries &Binaries,
                             const BinarySet &Set, const CountOptions &Opts)
    : Shared{Binaries, Set, Opts}, Sightings(Binaries.size()) {
  constexpr unsigned MaxThreads = 256;
  unsigned Count = hardware_concurrency(Opts.Threads).compute_thread_count();
  while (Threads.size() < std::min(Count, MaxThreads))
    Threads.emplace_back(Shared);
  Result.Binaries.resize(Binaries.size());
}

Error SampleCounter::chooseMethod(const Recording &Input) {
  if (Input.IsEmptyText)
    return Error::success();
  CountingMethod Kind = CountingMethod::Addresses;
  if (Input.HasBranches && Shared.Opts.UseBranches)
    Kind = Input.HasStacks && Shared.Opts.UseStacks ? CountingMethod::Contexts
                                                    : CountingMethod::Branches;
  if (FirstPath.empty()) {
    FirstPath = Input.path();
    Shared.Kind = Kind;
  }
  if (Kind == Shared.Kind)
    return Error::success();
  bool OverBranches = Kind == CountingMethod::Addresses ||
                      Shared.Kind == CountingMethod::Addresses;
  return makeFileError(Input.path(),
                       "only one of it and '" + FirstPath + "' has " +
                           (OverBranches ? "branches" : "call stacks"),
                       OverBranches ? "convert recordings of one kind"
                                    : "pass --ignore-stack-samples");
}

void SampleCounter::noteMappings(const Recording &Input,
                                 const AddressSpaces &Spaces) {
  if (std::optional<unsigned> Binary = Spaces.assumedBinary())
    Sightings[*Binary].AssumedIn = Input.path();
  for (const ProcessEvent &Event : Spaces.events()) {
    if (Event.Kind != ProcessEvent::Map || !Event.Executable)
      continue;
    if (raw_ostream *OS = Shared.Opts.MappingLog)
      *OS << "Mmap: Binary " << Event.Path << " loaded at "
          << format("0x%" PRIx64, Event.Address) << ": \n";
    if (BinarySet::Match Match = Spaces.identify(Event);
        Match.Kind >= BinarySet::SameName)
      Sightings[Match.Binary].Mapped = true;
  }
}

void SampleCounter::noteOtherFiles(const Recording &Input,
                                   const AddressSpaces &Spaces) {
  SampleAccount &Account = Result.Account;
  for (ThreadCounter &Thread : Threads) {
    for (auto [Mapping, Count] : Thread.Elsewhere) {
      StringRef Path = Mapping->Path;
      if (Path.starts_with("[kernel.kallsyms]"))
        Path = "[kernel.kallsyms]";
      BinarySet::Match Match = Spaces.identify(*Mapping);
      if (Match.Kind >= BinarySet::SameName) {
        Account.Lost[SampleLoss::NoInstruction] += Count;
        continue;
      }
      bool IsOtherBuild = Match.Kind == BinarySet::OtherBuild;
      Account
          .Elsewhere[(Path + (IsOtherBuild ? " (another build)" : "")).str()] +=
          Count;
      if (!IsOtherBuild)
        continue;
      const BinaryFile &File = Shared.Set[Match.Binary];
      Sightings[Match.Binary].OtherBuild =
          (Input.path() + ": no sample is in '" + File.path() +
           "': it was recorded from build ID " + toHex(Mapping->BuildID, true) +
           ", and this file " +
           (File.buildID().empty() ? "has none"
                                   : "is " + toHex(File.buildID(), true)))
              .str();
    }
    Thread.Elsewhere.clear();
  }
}

Error SampleCounter::read(StringRef Path) {
  std::unique_ptr<Recording> Input;
  if (Error E = openRecording(Path, Threads.size()).moveInto(Input))
    return E;
  if (Error E = chooseMethod(*Input))
    return E;
  if (Input->IsCutShort)
    reportWarning(Path + ": the recording was cut short; only what is whole is "
                         "used");

  AddressSpaces Spaces(*Input, Shared.Set, Shared.Opts.OnlyPid);
  noteMappings(*Input, Spaces);
  for (ThreadCounter &Thread : Threads)
    Thread.beginRecording(*Input, Spaces);
  Input->forEachSample(Threads.size(), [&](unsigned Thread, const Sample &S) {
    Threads[Thread].add(S);
  });
  noteOtherFiles(*Input, Spaces);
  Result.Account.Lost[SampleLoss::Dropped] += Input->DroppedSamples;
  Result.Account.Lost[SampleLoss::Malformed] += Input->MalformedSamples;
  return Error::success();
}

/// A branch between two of the binaries leaves one and enters the other.
void SampleCounter::collectTraces() {
  auto &All = Threads[0].Traces;
  for (ThreadCounter &Thread : drop_begin(Threads))
    for (auto [Key, Count] : Thread.Traces)
      All[Key] += Count;

  const BinarySet &Set = Shared.Set;
  for (const auto &Entry : All) {
    const TraceKey &Key = Entry.first;
    auto AddTo = [&](unsigned Binary) {
      auto Own = [&](CodeID Code) {
        return Code && Set.binaryOf(Code) == Binary ? Set.addressOf(Code)
                                                    : ExternalAddress;
      };
      Result.Binaries[Binary].Traces.push_back(
          {Own(Key.From), Own(Key.To), Own(Key.End), Entry.second});
    };
    if (Key.To)
      AddTo(Set.binaryOf(Key.To));
    if (Key.From && (!Key.To || Set.binaryOf(Key.From) != Set.binaryOf(Key.To)))
      AddTo(Set.binaryOf(Key.From));
  }
  for (AddressCounts &Counts : Result.Binaries)
    sort(Counts.Traces, [](const BranchTrace &A, const BranchTrace &B) {
      return std::tie(A.From, A.To, A.End) < std::tie(B.From, B.To, B.End);
    });
}

void SampleCounter::finishBinary(unsigned Index) {
  ProfiledBinary &Binary = *Shared.Binaries[Index];
  AddressCounts &Counts = Result.Binaries[Index];
  SampleAccount &Account = Result.Account;
  // How many ranges or addresses were checked, and could not be this binary's.
  uint64_t Checked = 0, Impossible = 0;
  Tally<RangeState> Ranges;

  if (Shared.Kind == CountingMethod::Addresses) {
    std::vector<std::pair<uint64_t, uint64_t>> Samples;
    for (ThreadCounter &Thread : Threads)
      for (auto [Code, Count] : Thread.Addresses)
        if (Shared.Set.binaryOf(Code) == Index)
          Samples.emplace_back(Shared.Set.addressOf(Code), Count);
    Tally<SampleLoss> Lost = estimateCounts(Binary, Samples, Counts);
    Account.Lost.add(Lost);
    Account.Used -= Lost.total();
    for (auto [Address, Count] : Samples)
      if (!Binary.instructions().stretchAt(Address).empty()) {
        Checked += Count;
        Impossible += Binary.instructions().at(Address) ? 0 : Count;
      }
  } else if (Shared.Kind == CountingMethod::Branches) {
    Ranges = countTraces(Binary, Counts);
  } else {
    Counts.Contexts = AddressCounts::CallAddresses;
    for (ThreadCounter &Thread : Threads)
      if (auto Node = Thread.Unwinders.extract(Index))
        Ranges.add(Node.mapped().finish(Counts, Account.BadReturnAddresses));
  }
  if (Shared.Kind != CountingMethod::Contexts)
    Counts.normalize();
  Checked += Ranges.total() - Ranges[RangeState::Outside];
  Impossible +=
      Ranges[RangeState::NoInstruction] + Ranges[RangeState::Interrupted];
  Ranges[RangeState::Good] += std::exchange(Ranges[RangeState::Interrupted], 0);
  Account.Ranges.add(Ranges);

  // Real hardware gets far fewer wrong than this, but a handful prove nothing.
  const Sighting &Seen = Sightings[Index];
  if (Impossible > Checked / 5 + 10)
    Result.Mismatch =
        (Binary.file().path() + ": it is not what was recorded: " +
         Twine(uint64_t(100.0 * Impossible / Checked)) +
         "% of the samples are not at its instructions")
            .str();
  else if (!Seen.Mapped && !Seen.OtherBuild.empty())
    Result.Mismatch = Seen.OtherBuild;
  else if (!Seen.AssumedIn.empty() && !Counts.empty())
    reportWarning(Seen.AssumedIn + ": no mapping is of '" +
                  Binary.file().path() +
                  "', so it is taken to be at its link-time address");
}

SampleCounts SampleCounter::finish() {
  for (ThreadCounter &Thread : Threads) {
    Result.Account.Used += Thread.Used;
    Result.Account.Lost.add(Thread.Lost);
    for (const auto &[Path, Count] : Thread.ElsewhereByName)
      Result.Account.Elsewhere[Path] += Count;
  }
  Result.AreEstimates = Shared.Kind == CountingMethod::Addresses;
  collectTraces();
  for (unsigned Index = 0; Index < Shared.Set.size(); ++Index)
    finishBinary(Index);
  return std::move(Result);
}

Error SampleCounts::checkBinariesMatch() const {
  if (Mismatch.empty())
    return Error::success();
  return makeError(Mismatch,
                   "pass the binary that was running, or record again");
}

Expected<SampleCounts> pgo::countSamples(const ProfiledBinaries &Binaries,
                                         const CountOptions &Opts) {
  std::vector<const BinaryFile *> Files;
  for (const std::unique_ptr<ProfiledBinary> &Binary : Binaries)
    Files.push_back(&Binary->file());
  Expected<BinarySet> Set = BinarySet::create(Files, Opts.Kernel);
  if (!Set)
    return Set.takeError();
  SampleCounter Counter(Binaries, *Set, Opts);
  for (const std::string &Path : Opts.Recordings)
    if (Error E = Counter.read(Path))
      return E;
  return Counter.finish();
}
