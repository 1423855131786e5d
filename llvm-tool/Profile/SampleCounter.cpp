//===- SampleCounter.cpp - From recordings to counts by address -----------===//
//
// Each thread sums into tables of its own, keyed by code numbers. Only distinct
// keys are ever checked against the binary.
//
//===----------------------------------------------------------------------===//

#include "Profile/SampleCounter.h"
#include "AddressSpace/SampleResolver.h"
#include "Profile/StackUnwinder.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {

enum class Method { Addresses, Branches, Contexts };

/// What the threads share.
struct Setup {
  const ProfiledBinaries &Binaries;
  const BinarySet &Set;
  const CountOptions &Opts;
  Method Kind = Method::Branches;
  /// Guards Binaries.
  std::mutex Lock = {};
};

/// One thread's counts, over all recordings.
class alignas(64) ThreadCounter {
public:
  explicit ThreadCounter(Setup &Shared) : Shared(Shared) {}

  void beginRecording(const Recording &R, const AddressSpaces &Spaces) {
    Input = &R;
    Resolver.emplace(Spaces);
  }
  void add(const Sample &S);

  uint64_t Used = 0;
  Tally<SampleLoss> Lost;
  /// Of the current recording.
  DenseMap<const ProcessEvent *, uint64_t> Elsewhere;
  std::map<std::string, uint64_t> ElsewhereByName;

  DenseMap<CodeID, uint64_t> Addresses;
  DenseMap<TraceKey, uint64_t, TraceKeyInfo> Traces;
  std::map<unsigned, StackUnwinder> Unwinders;

private:
  void addAddress(const Sample &S);
  void addBranches(const Sample &S);
  void addContexts(const Sample &S);
  void addElsewhere(uint64_t Address, uint64_t Count);
  CodeID resolveOffset(const Sample &S, size_t Frame, unsigned Binary);
  bool rejectStack(CodeID IP, uint64_t Count);
  StackUnwinder &unwinder(unsigned Binary);

  Setup &Shared;
  const Recording *Input = nullptr;
  std::optional<SampleResolver> Resolver;
  StringMap<BinarySet::Match> NamedFiles;
  SmallVector<std::pair<CodeID, CodeID>, 0> Branches;
  SmallVector<CodeID, 0> Stack;
};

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

  Setup Shared;
  std::deque<ThreadCounter> Threads;
  std::vector<Sighting> Sightings;
  std::string FirstPath;
  SampleCounts Result;
};

} // namespace

void ThreadCounter::add(const Sample &S) {
  const std::optional<int32_t> &OnlyPid = Shared.Opts.OnlyPid;
  if (OnlyPid && S.Pid != UnknownPid && S.Pid != *OnlyPid) {
    Lost[SampleLoss::OtherProcess] += S.Count;
  } else if (S.OfOtherEvent) {
    Lost[SampleLoss::OtherEvent] += S.Count;
  } else if (Shared.Kind != Method::Addresses && S.Branches.empty()) {
    Lost[SampleLoss::NoBranches] += S.Count;
  } else {
    Resolver->enter(S);
    if (Shared.Kind == Method::Addresses)
      addAddress(S);
    else if (Shared.Kind == Method::Branches)
      addBranches(S);
    else
      addContexts(S);
  }
}

void ThreadCounter::addElsewhere(uint64_t Address, uint64_t Count) {
  if (const ProcessEvent *Mapping = Resolver->mappingAt(Address))
    Elsewhere[Mapping] += Count;
  else if (int64_t(Address) < 0)
    ElsewhereByName["[kernel.kallsyms]"] += Count;
  else
    Lost[SampleLoss::Unmapped] += Count;
}

/// Takes a frame that is a file offset to be in \p Binary, unless it is named.
CodeID ThreadCounter::resolveOffset(const Sample &S, size_t Frame,
                                    unsigned Binary) {
  if (StringRef Path = S.StackFiles[Frame]; !Path.empty()) {
    auto [Known, IsNew] = NamedFiles.try_emplace(Path);
    if (IsNew)
      Known->second = Shared.Set.identify(Path);
    if (Known->second.Kind < BinarySet::SameName ||
        Known->second.Binary != Binary)
      return OutsideCode;
  }
  for (const BinarySet::NumberedSegment &Part : Shared.Set.segmentsOf(Binary))
    if (S.Stack[Frame] - Part.FileOffset < Part.FileSize)
      return Part.First + (S.Stack[Frame] - Part.FileOffset);
  return OutsideCode;
}

void ThreadCounter::addAddress(const Sample &S) {
  CodeID Code = OutsideCode;
  if (!Input->StacksHoldOffsets || S.Stack.empty() || int64_t(S.IP) < 0) {
    Code = Resolver->resolve(S.IP);
    if (!Code)
      addElsewhere(S.IP, S.Count);
  } else if (S.StackFiles[0].empty()) {
    Lost[SampleLoss::UnknownFile] += S.Count;
  } else {
    for (unsigned Binary = 0; Binary < Shared.Set.size() && !Code; ++Binary)
      Code = resolveOffset(S, 0, Binary);
    if (!Code)
      ElsewhereByName[S.StackFiles[0].str()] += S.Count;
  }
  if (Code) {
    Addresses[Code] += S.Count;
    Used += S.Count;
  }
}

StackUnwinder &ThreadCounter::unwinder(unsigned Binary) {
  return Unwinders
      .try_emplace(Binary, *Shared.Binaries[Binary], Shared.Set, Binary,
                   Shared.Lock)
      .first->second;
}

bool ThreadCounter::rejectStack(CodeID IP, uint64_t Count) {
  if (!IP || !unwinder(Shared.Set.binaryOf(IP)).isInPrologueOrEpilogue(IP))
    return false;
  Lost[SampleLoss::UnreliableStack] += Count;
  return true;
}

void ThreadCounter::addBranches(const Sample &S) {
  // llvm-profgen leaves such samples out of text even if it ignores the stacks.
  if (Input->IsText && !Input->StacksHoldOffsets && !S.Stack.empty() &&
      rejectStack(Resolver->resolve(S.Stack[0]), S.Count))
    return;

  CodeID End = OutsideCode, Any = OutsideCode;
  for (const BranchRecord &Branch : S.Branches) {
    CodeID To = Resolver->resolve(Branch.To);
    CodeID From = Resolver->resolve(Branch.From);
    if (From | To)
      Traces[{From, To, To ? End : OutsideCode}] += S.Count;
    Any |= From | To;
    End = From;
  }
  if (Any)
    Used += S.Count;
  else
    addElsewhere(S.Branches[0].To, S.Count);
}

void ThreadCounter::addContexts(const Sample &S) {
  SmallVector<unsigned, 4> Touched;
  const StackUnwinder *Owner = nullptr;
  auto Resolve = [&](uint64_t Address) {
    CodeID Code = Resolver->resolve(Address);
    if (LLVM_UNLIKELY(Code && !(Owner && Owner->owns(Code)))) {
      unsigned Binary = Shared.Set.binaryOf(Code);
      Owner = &unwinder(Binary);
      if (!is_contained(Touched, Binary))
        Touched.push_back(Binary);
    }
    return Code;
  };
  Branches.resize_for_overwrite(S.Branches.size());
  for (auto [Branch, Resolved] : zip(S.Branches, Branches))
    Resolved = {Resolve(Branch.From), Resolve(Branch.To)};
  if (Touched.empty())
    return addElsewhere(S.Branches[0].To, S.Count);

  bool HoldsOffsets = Input->StacksHoldOffsets && !S.Stack.empty();
  CodeID Newest = Branches[0].second;
  if (HoldsOffsets
          ? Newest &&
                rejectStack(resolveOffset(S, 0, Shared.Set.binaryOf(Newest)),
                            S.Count)
          : !S.Stack.empty() && rejectStack(Resolver->resolve(S.IP), S.Count))
    return;

  Used += S.Count;
  for (unsigned Binary : Touched) {
    auto Frames =
        Shared.Set.isKernel(Binary) && !Input->IsText ? S.KernelStack : S.Stack;
    Stack.clear();
    for (auto [Index, Frame] : enumerate(Frames))
      Stack.push_back(HoldsOffsets ? resolveOffset(S, Index, Binary)
                                   : Resolver->resolve(Frame));
    if (HoldsOffsets && !unwinder(Binary).owns(Newest))
      Stack[0] = OutsideCode;
    unwinder(Binary).add(Stack, HoldsOffsets && S.StackFiles[0].empty(),
                         Branches, S.Count);
  }
}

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
  Method Kind = Method::Addresses;
  if (Input.HasBranches)
    Kind = Input.HasStacks && Shared.Opts.UseStacks ? Method::Contexts
                                                    : Method::Branches;
  if (FirstPath.empty() || Kind == Shared.Kind) {
    Shared.Kind = Kind;
    return Error::success();
  }
  bool OverBranches =
      Kind == Method::Addresses || Shared.Kind == Method::Addresses;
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
  if (Error E = Recording::open(Path, Threads.size()).moveInto(Input))
    return E;
  if (Error E = chooseMethod(*Input))
    return E;
  if (FirstPath.empty())
    FirstPath = Path;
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

  if (Shared.Kind == Method::Addresses) {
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
  } else if (Shared.Kind == Method::Branches) {
    Ranges = countTraces(Binary, Counts);
  } else {
    Counts.Contexts = AddressCounts::CallAddresses;
    for (ThreadCounter &Thread : Threads)
      if (auto Node = Thread.Unwinders.extract(Index))
        Ranges.add(Node.mapped().finish(Counts, Account.BadReturnAddresses));
  }
  if (Shared.Kind != Method::Contexts)
    Counts.normalize();
  Checked += Ranges.total() - Ranges[RangeState::Outside];
  Impossible +=
      Ranges[RangeState::NoInstruction] + Ranges[RangeState::Interrupted];
  Ranges[RangeState::Good] += std::exchange(Ranges[RangeState::Interrupted], 0);
  Account.Ranges.add(Ranges);

  // Real hardware gets far fewer wrong than this.
  const Sighting &Seen = Sightings[Index];
  if (Impossible > Checked / 5)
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
  Result.AreEstimates = Shared.Kind == Method::Addresses;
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
