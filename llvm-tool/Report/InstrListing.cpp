//===- InstrListing.cpp - An instrumented profile as text -----------------===//

#include "Report/InstrListing.h"
#include "ProfileData/CounterSummary.h"
#include "ProfileData/ProfileFiles.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/InstrProfWriter.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Support/Format.h"
#include <map>

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// Lists the sites of one kind of value profile, and tallies them.
class SiteLister {
public:
  SiteLister(InstrProfValueKind Kind, StringRef Heading, StringRef Subject)
      : Kind(Kind), Heading(Heading), Subject(Subject) {}

  void list(const InstrProfRecord &Function, InstrProfSymtab &Names,
            raw_ostream &OS);
  void printTally(raw_ostream &OS) const;

  const InstrProfValueKind Kind;

private:
  StringRef Heading;
  StringRef Subject;
  uint64_t NumSites = 0;
  /// Sites that have values, by how many they have.
  std::map<size_t, uint64_t> Histogram;
};

class InstrLister {
public:
  InstrLister(InstrProfReader &Reader, const InstrListingOptions &Opts,
              raw_fd_ostream &OS);

  void printPreamble();
  void visit(const NamedInstrProfRecord &Function);
  Error printSummary();

private:
  void beginFunction(const NamedInstrProfRecord &Function);
  void printFunction(const NamedInstrProfRecord &Function);
  void printHottest(ProfileSummary &Summary);
  void printTraces();

  InstrProfReader &Reader;
  const InstrListingOptions &Opts;
  raw_fd_ostream &OS;
  CounterSummary Counts;
  SmallVector<SiteLister, 3> Sites;
  size_t NumShown = 0;
  size_t NumBelowCutoff = 0;
  /// Functions by their largest counts.
  std::multimap<uint64_t, std::string, std::greater<>> Peaks;
};
} // namespace

void SiteLister::list(const InstrProfRecord &Function, InstrProfSymtab &Names,
                      raw_ostream &OS) {
  uint32_t Count = Function.getNumValueSites(Kind);
  if (Kind == IPVK_MemOPSize && !Count)
    return;
  NumSites += Count;
  OS << "    " << Heading << " Results:\n";
  for (uint32_t Site = 0; Site < Count; ++Site) {
    ArrayRef<InstrProfValueData> Values =
        Function.getValueArrayForSite(Kind, Site);
    if (!Values.empty())
      ++Histogram[Values.size()];
    uint64_t Total = 0;
    for (const InstrProfValueData &Value : Values)
      Total += Value.Count;
    for (const InstrProfValueData &Value : Values) {
      OS << format("\t[ %2u, ", Site);
      if (Kind == IPVK_MemOPSize)
        OS << format("%4" PRIu64, Value.Value);
      else
        OS << Names.getFuncOrVarName(Value.Value);
      OS << format(", %10" PRIu64 " ] (%.2f%%)\n", Value.Count,
                   Total ? Value.Count * 100.0 / Total : 0.0);
    }
  }
}

void SiteLister::printTally(raw_ostream &OS) const {
  uint64_t WithValues = 0;
  uint64_t Values = 0;
  for (auto [Size, Count] : Histogram) {
    WithValues += Count;
    Values += Size * Count;
  }
  OS << "Statistics for " << Subject << " profile:\n"
     << "  Total number of sites: " << NumSites << '\n'
     << "  Total number of sites with values: " << WithValues << '\n'
     << "  Total number of profiled values: " << Values << '\n'
     << "  Value sites histogram:\n\tNumTargets, SiteCount\n";
  for (auto [Size, Count] : Histogram)
    OS << '\t' << Size << ", " << Count << '\n';
}

static std::vector<uint32_t>
choosePercentiles(const InstrListingOptions &Opts) {
  if (Opts.Percentiles.empty() && (Opts.DetailedSummary || Opts.HotFunctions))
    return ProfileSummaryBuilder::DefaultCutoffs;
  return Opts.Percentiles;
}

InstrLister::InstrLister(InstrProfReader &Reader,
                         const InstrListingOptions &Opts, raw_fd_ostream &OS)
    : Reader(Reader), Opts(Opts), OS(OS), Counts(choosePercentiles(Opts)) {
  if (Opts.CallTargets)
    Sites.emplace_back(IPVK_IndirectCallTarget, "Indirect Target",
                       "indirect call sites");
  if (Opts.VTables)
    Sites.emplace_back(IPVK_VTableTarget, "VTable", "vtable");
  if (Opts.MemOpSizes)
    Sites.emplace_back(IPVK_MemOPSize, "Memory Intrinsic Size",
                       "memory intrinsic calls sizes");
}

void InstrLister::printPreamble() {
  if (Opts.TextForm && Reader.isIRLevelProfile())
    OS << ":ir\n";
  if (!Opts.TextForm && Opts.BelowCutoff)
    OS << "The list of functions with the maximum counter less than "
       << Opts.Cutoff << ":\n";
}

void InstrLister::beginFunction(const NamedInstrProfRecord &Function) {
  if (!NumShown++)
    OS << "Counters:\n";
  OS << "  " << Function.Name
     << ":\n    Hash: " << format_hex(Function.Hash, 18)
     << "\n    Counters: " << Function.Counts.size();
}

void InstrLister::printFunction(const NamedInstrProfRecord &Function) {
  beginFunction(Function);
  OS << '\n';
  // Only the front end always counts the entry first.
  ArrayRef<uint64_t> Blocks = Function.Counts;
  if (!Reader.isIRLevelProfile())
    OS << "    Function count: " << Blocks.consume_front() << '\n';
  for (const SiteLister &Lister : Sites) {
    uint32_t Count = Function.getNumValueSites(Lister.Kind);
    if (Lister.Kind == IPVK_IndirectCallTarget)
      OS << "    Indirect Call Site Count: " << Count << '\n';
    else if (Lister.Kind == IPVK_VTableTarget)
      OS << "    Number of instrumented vtables: " << Count << '\n';
    else if (Count)
      OS << "    Number of Memory Intrinsics Calls: " << Count << '\n';
  }
  if (Opts.Counts) {
    OS << "    Block counts: [";
    interleaveComma(Blocks, OS);
    OS << "]\n";
  }
  for (SiteLister &Lister : Sites)
    Lister.list(Function, Reader.getSymtab(), OS);
}

void InstrLister::visit(const NamedInstrProfRecord &Function) {
  if (Function.Counts.empty() || (Reader.isIRLevelProfile() &&
                                  NamedInstrProfRecord::hasCSFlagInHash(
                                      Function.Hash) != Opts.ContextSensitive))
    return;
  bool Chosen = Opts.AllFunctions || (!Opts.Function.empty() &&
                                      Function.Name.contains(Opts.Function));
  if (Chosen && Opts.TextForm) {
    InstrProfWriter::writeRecordInText(Function.Name, Function.Hash, Function,
                                       Reader.getSymtab(), OS);
    return;
  }

  Counts.add(Function);
  uint64_t Peak = *max_element(Function.Counts);
  if (Opts.Covered) {
    if (Peak)
      OS << Function.Name << '\n';
  } else if (auto Pseudo = Function.getCountPseudoKind()) {
    if (Chosen) {
      beginFunction(Function);
      OS << (Pseudo == InstrProfRecord::PseudoHot ? "    <PseudoHot>\n"
                                                  : "    <PseudoWarm>\n");
    }
  } else if (Peak < Opts.Cutoff) {
    ++NumBelowCutoff;
    if (Opts.BelowCutoff)
      OS << "  " << Function.Name << ": (Max = " << Peak
         << " Sum = " << sum_of(Function.Counts) << ")\n";
  } else if (!Opts.BelowCutoff) {
    if (Opts.TopN || Opts.HotFunctions)
      Peaks.emplace(Peak, Function.Name);
    if (Chosen)
      printFunction(Function);
  }
}

void InstrLister::printHottest(ProfileSummary &Summary) {
  if (Opts.TopN) {
    OS << "Top " << Opts.TopN
       << " functions with the largest internal block counts: \n";
    for (const auto &[Peak, Name] : drop_end(
             Peaks, Peaks.size() - std::min<size_t>(Opts.TopN, Peaks.size())))
      OS << "  " << Name << ", max count = " << Peak << '\n';
  }
  if (Opts.HotFunctions) {
    uint64_t Threshold = ProfileSummaryBuilder::getHotCountThreshold(
        Summary.getDetailedSummary());
    OS << "# Hot count threshold: " << Threshold << '\n';
    for (const auto &[Peak, Name] : Peaks)
      if (Peak >= Threshold)
        OS << Name << '\n';
  }
}

void InstrLister::printTraces() {
  ArrayRef<TemporalProfTraceTy> Traces = Reader.getTemporalProfTraces();
  OS << "Temporal Profile Traces (samples=" << Traces.size()
     << " seen=" << Reader.getTemporalProfTraceStreamSize() << "):\n";
  for (auto [Index, Trace] : enumerate(Traces)) {
    OS << "  Temporal Profile Trace " << Index << " (weight=" << Trace.Weight
       << " count=" << Trace.FunctionNameRefs.size() << "):\n";
    for (uint64_t Name : Trace.FunctionNameRefs)
      OS << "    " << Reader.getSymtab().getFuncOrVarName(Name) << '\n';
  }
}

Error InstrLister::printSummary() {
  if (Opts.TextForm || Opts.Covered)
    return Error::success();
  ProfileSummary Summary = Counts.finish();
  if (Reader.isIRLevelProfile())
    OS << "Instrumentation level: IR  entry_first = "
       << Reader.instrEntryBBEnabled()
       << "  instrument_loop_entries = " << Reader.instrLoopEntriesEnabled()
       << '\n';
  else
    OS << "Instrumentation level: Front-end\n";
  if (Opts.AllFunctions || !Opts.Function.empty())
    OS << "Functions shown: " << NumShown << '\n';
  Summary.printSummary(OS);
  if (Opts.Cutoff)
    OS << "Number of functions with maximum count (< " << Opts.Cutoff
       << "): " << NumBelowCutoff
       << "\nNumber of functions with maximum count (>= " << Opts.Cutoff
       << "): " << Summary.getNumFunctions() - NumBelowCutoff << '\n';
  printHottest(Summary);
  if (NumShown)
    for (const SiteLister &Lister : Sites)
      Lister.printTally(OS);
  if (Opts.DetailedSummary)
    Summary.printDetailedSummary(OS);
  if (Opts.BinaryIDs)
    if (Error E = Reader.printBinaryIds(OS))
      return E;
  if (Opts.Version)
    OS << "Profile version: " << Reader.getVersion() << '\n';
  if (Opts.Traces)
    printTraces();
  return Error::success();
}

Error pgo::listInstrProfile(StringRef Path, const InstrListingOptions &Opts,
                            raw_fd_ostream &OS) {
  auto Reader = openInstrProfile(Path);
  if (!Reader)
    return Reader.takeError();
  InstrLister Lister(**Reader, Opts, OS);
  Lister.printPreamble();
  for (NamedInstrProfRecord &Function : **Reader) {
    Lister.visit(Function);
    // The text reader would leave it to the next function that has none.
    Function.BitmapBytes.clear();
  }
  Error E =
      (*Reader)->hasError() ? (*Reader)->getError() : Lister.printSummary();
  return E ? makeInstrProfileError(Path, std::move(E)) : Error::success();
}
