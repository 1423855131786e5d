//===- MergeInstr.cpp - Summing instrumented profiles ---------------------===//
//
// Each thread sums the files that it takes into its own CounterSums. Their
// total is then written in a fixed order.
//
//===----------------------------------------------------------------------===//

#include "ProfileData/CounterFiles.h"
#include "ProfileData/CounterSums.h"
#include "ProfileData/IndexedProfile.h"
#include "ProfileData/MergePolicy.h"
#include "ProfileData/RawProfile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ProfileData/InstrProfCorrelator.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ThreadPool.h"
#include <atomic>
#include <set>
#include <unordered_set>

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// What a file holds besides its counts.
struct FileFacts {
  InstrProfKind Kind = InstrProfKind::Unknown;
  bool HasFunctions = false;
  std::vector<object::BuildID> BuildIDs;
  std::vector<std::string> VTableNames;
  SmallVector<TemporalProfTraceTy> Traces;
  uint64_t TracesSeen = 0;
};

class InstrMerger {
public:
  InstrMerger(ArrayRef<WeightedFile> Inputs, const InstrMergeOptions &Opts)
      : Inputs(sortInputs(Inputs)), Opts(Opts),
        Writer(/*Sparse=*/false, Opts.MaxTraces, Opts.MaxTraceLength,
               Opts.PreviousVersion) {}

  Error correlate();
  Error sumInputs();
  void addFunctions(const FunctionFilter &Filter);
  Error write(StringRef Output);

private:
  Expected<FileFacts> addFile(const WeightedFile &File, CounterSums &To) const;
  Expected<FileFacts> addWithReader(std::unique_ptr<MemoryBuffer> Buffer,
                                    const WeightedFile &File,
                                    CounterSums &To) const;
  Error addFacts(MutableArrayRef<FileFacts> Facts);
  Error writeText(raw_fd_ostream &OS);

  const std::vector<WeightedFile> Inputs;
  const InstrMergeOptions &Opts;
  std::unique_ptr<InstrProfCorrelator> Correlator;
  CounterSums Sums;
  std::vector<IndexedRecord> Records;
  std::set<std::string> VTableNames;
  /// Has all that the output holds besides the records.
  InstrProfWriter Writer;
};
} // namespace

Error InstrMerger::correlate() {
  bool ByDebugInfo = !Opts.DebugInfoFile.empty();
  StringRef Path = ByDebugInfo ? Opts.DebugInfoFile : Opts.BinaryFile;
  if (Path.empty())
    return Error::success();
  Error E = InstrProfCorrelator::get(Path, ByDebugInfo
                                               ? InstrProfCorrelator::DEBUG_INFO
                                               : InstrProfCorrelator::BINARY)
                .moveInto(Correlator);
  if (!E)
    E = Correlator->correlateProfileData(Opts.MaxCorrelationWarnings);
  if (!E)
    return E;
  return makeFileError(Path, toString(std::move(E)),
                       "pass the unstripped file that wrote the profiles");
}

Expected<FileFacts>
InstrMerger::addWithReader(std::unique_ptr<MemoryBuffer> Buffer,
                           const WeightedFile &File, CounterSums &To) const {
  Error Suspect = Error::success();
  (void)!Suspect;
  auto Reader = InstrProfReader::create(
      std::move(Buffer), Correlator.get(), /*BIDFetcher=*/nullptr,
      InstrProfCorrelator::NONE, [&](Error E) {
        consumeError(std::move(Suspect));
        Suspect = std::move(E);
      });
  if (!Reader)
    return Reader.takeError();

  // If the merge goes on without a bad file, nothing is added until all of it
  // has proved readable. A name lasts only while the reader is in its module.
  BumpPtrAllocator Names;
  std::vector<NamedInstrProfRecord> Held;
  FileFacts Facts;
  bool AllNamed = true;
  for (NamedInstrProfRecord &Record : **Reader) {
    Facts.HasFunctions = true;
    AllNamed &= !Record.Name.empty();
    if (Opts.FailOn == FailureMode::Any) {
      To.add(Record, File);
      // The text reader would leave it to the next function that has none.
      Record.BitmapBytes.clear();
    } else {
      Record.Name = Record.Name.copy(Names);
      Held.push_back(std::move(Record));
    }
  }
  if (Suspect)
    return Suspect;
  if (Error E = (*Reader)->getError())
    return E;
  if (!AllNamed)
    return make_error<InstrProfError>(instrprof_error::malformed,
                                      "function name is empty");
  if (Error E = (*Reader)->readBinaryIds(Facts.BuildIDs))
    return E;
  Facts.Kind = (*Reader)->getProfileKind();
  if (Opts.KeepVTableNames)
    for (StringRef Name : (*Reader)->getSymtab().getVTableNames().keys())
      Facts.VTableNames.push_back(Name.str());
  if ((*Reader)->hasTemporalProfile()) {
    Facts.Traces = (*Reader)->getTemporalProfTraces(File.Weight);
    Facts.TracesSeen = (*Reader)->getTemporalProfTraceStreamSize();
  }
  for (const NamedInstrProfRecord &Record : Held)
    To.add(Record, File);
  return Facts;
}

Expected<FileFacts> InstrMerger::addFile(const WeightedFile &File,
                                         CounterSums &To) const {
  auto Buffer = readProfileBytes(File.Path);
  if (!Buffer)
    return Buffer.takeError();
  StringRef Bytes = (*Buffer)->getBuffer();
  if (Bytes.empty())
    return FileFacts();

  if (isCounterFile(File.Path)) {
    FileFacts Facts;
    auto Add = [&](const NamedInstrProfRecord &Record) {
      Facts.HasFunctions = true;
      To.add(Record, File);
    };
    if (Error E = readCounterFile(**Buffer, Add).moveInto(Facts.Kind))
      return E;
    return Facts;
  }

  std::optional<RawProfile> Raw =
      Correlator ? std::nullopt : RawProfile::parse(Bytes);
  if (Raw) {
    if (!Raw->addTo(To, File))
      return makeInstrProfileError(
          File.Path, make_error<InstrProfError>(instrprof_error::malformed,
                                                "its names are unreadable"));
    FileFacts Facts;
    Facts.Kind = Raw->kind();
    Facts.HasFunctions = Raw->hasFunctions();
    for (object::BuildIDRef ID : Raw->buildIDs())
      Facts.BuildIDs.emplace_back(ID);
    return Facts;
  }

  Expected<FileFacts> Facts = addWithReader(std::move(*Buffer), File, To);
  if (!Facts)
    return makeInstrProfileError(File.Path, Facts.takeError());
  return Facts;
}

static bool has(InstrProfKind Kind, InstrProfKind Flag) {
  return (Kind & Flag) != InstrProfKind::Unknown;
}

/// Why the counts of \p A and \p B do not add up, if they do not.
static StringRef findConflict(InstrProfKind A, InstrProfKind B) {
  if (has(A ^ B, InstrProfKind::IRInstrumentation))
    return "one is from IR instrumentation, the other from the front end's";
  // These options change what each counter stands for, but not the hashes.
  if (has(A ^ B, InstrProfKind::FunctionEntryInstrumentation |
                     InstrProfKind::LoopEntriesInstrumentation |
                     InstrProfKind::FunctionEntryOnly))
    return "they count different edges";
  return "";
}

Error InstrMerger::addFacts(MutableArrayRef<FileFacts> Facts) {
  InstrProfKind Kind = InstrProfKind::Unknown;
  const FileFacts *First =
      find_if(Facts, [](const FileFacts &File) { return File.HasFunctions; });
  for (auto [Input, File] : zip_equal(Inputs, Facts)) {
    if (has(File.Kind, InstrProfKind::MemProf))
      return makeFileError(Input.Path, "holds a memory profile",
                           "merge memory profiles with llvm-profdata");
    if (File.HasFunctions) {
      StringRef Conflict = findConflict(First->Kind, File.Kind);
      if (!Conflict.empty())
        return makeFileError(Input.Path,
                             "cannot be merged with '" +
                                 Inputs[First - Facts.begin()].Path +
                                 "': " + Conflict,
                             "merge only profiles of programs that were "
                             "instrumented with the same options");
    }
    if (File.HasFunctions || First == Facts.end())
      Kind |= File.Kind;
    Writer.addBinaryIds(File.BuildIDs);
    VTableNames.insert(File.VTableNames.begin(), File.VTableNames.end());
    if (!File.Traces.empty())
      Writer.addTemporalProfileTraces(File.Traces, File.TracesSeen);
  }
  for (StringRef Name : VTableNames)
    Writer.addVTableName(Name);
  return Writer.mergeProfileKind(Kind);
}

Error InstrMerger::sumInputs() {
  for (const WeightedFile &File : Inputs)
    if (isCounterFile(File.Path))
      warnIfCountsWereLost(File.Path);

  // Each thread starts by learning the names, which costs as much as summing
  // some tens of files.
  constexpr size_t FilesPerThread = 32;
  size_t NumThreads =
      Opts.Threads
          ? std::min<size_t>(Opts.Threads, Inputs.size())
          : std::min<size_t>(hardware_concurrency().compute_thread_count(),
                             Inputs.size() / FilesPerThread);
  std::vector<std::optional<Expected<FileFacts>>> Results(Inputs.size());
  std::atomic<size_t> Next = 0;
  auto Work = [&](CounterSums &To) {
    for (size_t I = Next++; I < Inputs.size(); I = Next++)
      Results[I].emplace(addFile(Inputs[I], To));
  };
  std::vector<CounterSums> Others(std::max<size_t>(NumThreads, 1) - 1);
  DefaultThreadPool Pool(hardware_concurrency(NumThreads));
  for (CounterSums &Other : Others)
    Pool.async(Work, std::ref(Other));
  Work(Sums);
  Pool.wait();
  for (CounterSums &Other : Others)
    Sums.add(std::move(Other));

  std::vector<FileFacts> Facts(Inputs.size());
  std::vector<Error> Failures;
  for (auto [Result, File] : zip_equal(Results, Facts))
    if (Error E = std::move(*Result).moveInto(File))
      Failures.push_back(std::move(E));
  if (Error E = judgeFailures(std::move(Failures), Inputs.size(), Opts.FailOn))
    return E;
  return addFacts(Facts);
}

static CounterSums rename(CounterSums Sums,
                          const StringMap<std::string> &Renames) {
  DenseMap<uint64_t, uint64_t> Targets;
  for (const auto &Rename : Renames)
    Targets[MD5Hash(Rename.first())] = MD5Hash(Rename.second);
  CounterSums Result;
  for (FunctionSum *Function : Sums.sorted()) {
    Function->renameTargets(Targets);
    auto New = Renames.find(Function->Name);
    FunctionKey Key = Function->Key;
    StringRef Name = New == Renames.end() ? Function->Name : New->second;
    Key.NameRef = MD5Hash(Name);
    Result.findOrInsert(Key, Name, Function->Origin).add(*Function);
  }
  return Result;
}

static instrprof_error findMismatch(const FunctionKey &A,
                                    const FunctionKey &B) {
  if (A.NumCounters != B.NumCounters || A.IsPseudo != B.IsPseudo)
    return instrprof_error::count_mismatch;
  return A.NumSites != B.NumSites ? instrprof_error::value_site_count_mismatch
                                  : instrprof_error::bitmap_mismatch;
}

static void warnAbout(const FunctionSum &Function, instrprof_error Cause,
                      const Twine &Remedy) {
  reportWarning(Function.Origin + ": " + Function.Name + ": " +
                    InstrProfError(Cause).message(),
                Remedy);
}

static bool hasCounts(const IndexedRecord &Record) {
  return any_of(Record.Counts, identity()) || isLoopRecord(Record);
}

/// Keeps all records of a name if any of them ran.
static void dropUnreached(std::vector<IndexedRecord> &Records) {
  std::unordered_set<uint64_t> Reached;
  for (const IndexedRecord &R : Records)
    if (hasCounts(R) || any_of(R.BitmapBytes, identity()))
      Reached.insert(R.NameRef);
  erase_if(Records,
           [&](const IndexedRecord &R) { return !Reached.count(R.NameRef); });
}

void InstrMerger::addFunctions(const FunctionFilter &Filter) {
  if (!Opts.Renames.empty())
    Sums = rename(std::move(Sums), Opts.Renames);
  std::vector<FunctionSum *> Sorted = Sums.sorted();
  Records.reserve(Sorted.size());
  for (ArrayRef<FunctionSum *> Rest = Sorted; !Rest.empty();) {
    // The format has room for one record of a name and hash.
    const FunctionKey &Key = Rest.front()->Key;
    ArrayRef<FunctionSum *> Rivals = Rest.take_while([&](FunctionSum *F) {
      return F->Key.NameRef == Key.NameRef && F->Key.Hash == Key.Hash;
    });
    Rest = Rest.drop_front(Rivals.size());
    FunctionSum &Hottest =
        **max_element(Rivals, [](FunctionSum *A, FunctionSum *B) {
          return A->total() < B->total();
        });
    if (!Filter.accepts(Hottest.Name))
      continue;
    for (const FunctionSum *Rival : Rivals)
      if (Rival != &Hottest)
        warnAbout(*Rival, findMismatch(Rival->Key, Hottest.Key),
                  "the hotter version in '" + Hottest.Origin +
                      "' is kept: merge only profiles of the same source");
    bool Overflowed = false;
    Records.push_back({Hottest.takeRecord(Overflowed), Key.NameRef});
    Records.back().sortValueData();
    if (Overflowed)
      warnAbout(Hottest, instrprof_error::counter_overflow,
                "use smaller weights");
  }
  if (Opts.Sparse)
    dropUnreached(Records);
  if (Opts.DropsEmptyRecords)
    erase_if(Records, std::not_fn(hasCounts));
}

Error InstrMerger::writeText(raw_fd_ostream &OS) {
  // The writer names the functions in a trace only by its own records.
  if (has(Writer.getProfileKind(), InstrProfKind::TemporalProfile)) {
    for (IndexedRecord &Record : Records)
      Writer.addRecord(std::move(Record), consumeError);
    return Writer.writeText(OS);
  }
  // Otherwise it is left the header: it would copy and sort the records again.
  if (Error E = Writer.writeText(OS))
    return E;
  std::unordered_set<uint64_t> Called;
  for (const IndexedRecord &R : Records)
    for (uint32_t Site : seq(R.getNumValueSites(IPVK_IndirectCallTarget)))
      for (const InstrProfValueData &Target :
           R.getValueArrayForSite(IPVK_IndirectCallTarget, Site))
        Called.insert(Target.Value);
  InstrProfSymtab Names;
  for (const IndexedRecord &R : Records)
    if (Called.count(R.NameRef))
      cantFail(Names.addFuncName(R.Name));
  for (StringRef Name : VTableNames)
    cantFail(Names.addVTableName(Name));
  for (const IndexedRecord &R : Records)
    InstrProfWriter::writeRecordInText(R.Name, R.Hash, R, Names, OS);
  return Error::success();
}

Error InstrMerger::write(StringRef Output) {
  for (const IndexedRecord &Record : Records)
    if (errorToBool(Writer.validateRecord(Record)))
      return makeFileError(Output, "an input lists a size twice at one site",
                           "correct it, or produce it again");
  if (Opts.Text)
    return writeFile(Output, [&](raw_fd_ostream &OS) { return writeText(OS); });
  Expected<SmallString<0>> Bytes = encodeIndexedProfile(Records, Writer);
  if (!Bytes)
    return Bytes.takeError();
  return writeProfileBytes(Output, *Bytes, ProfileEncoding::Binary);
}

Error pgo::mergeInstrProfiles(ArrayRef<WeightedFile> Inputs, StringRef Output,
                              const InstrMergeOptions &Opts) {
  Expected<FunctionFilter> Filter = FunctionFilter::create(Opts);
  if (!Filter)
    return Filter.takeError();
  auto Merger = std::make_unique<InstrMerger>(Inputs, Opts);
  if (Error E = Merger->correlate())
    return E;
  if (Error E = Merger->sumInputs())
    return E;
  Merger->addFunctions(*Filter);
  Error E = Merger->write(Output);
  if (Opts.DisableFree)
    BuryPointer(std::move(Merger));
  return E;
}
