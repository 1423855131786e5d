//===- SampleListing.cpp - A sample profile as text -----------------------===//

#include "Report/SampleListing.h"
#include "Analysis/SampleOverlap.h"
#include "ProfileData/ProfileFiles.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/ProfileData/SampleProfReader.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

static auto percent(uint64_t Part, uint64_t Whole) {
  return format("%.2f%%", Whole ? Part * 100.0 / Whole : 0.0);
}

static void printHotFunctions(const SampleProfileFile &File, unsigned Limit,
                              raw_ostream &Out) {
  uint64_t Threshold = ProfileSummaryBuilder::getHotCountThreshold(
      File->getSummary().getDetailedSummary());
  std::vector<NameFunctionSamples> Sorted;
  sortFuncProfiles(File->getProfiles(), Sorted);
  std::vector<std::pair<const FunctionSamples *, uint64_t>> Hot;
  uint64_t Total = 0;
  uint64_t HotTotal = 0;
  for (const FunctionSamples *Function : make_second_range(Sorted)) {
    Total += Function->getTotalSamples();
    if (uint64_t Peak = tallyLines(*Function, Threshold).Peak;
        Peak >= Threshold) {
      Hot.emplace_back(Function, Peak);
      HotTotal += Function->getTotalSamples();
    }
  }

  formatted_raw_ostream OS(Out);
  OS << Hot.size() << " out of " << Sorted.size() << " functions with profile ("
     << percent(Hot.size(), Sorted.size())
     << ") are considered hot functions (max sample >= " << Threshold << ").\n"
     << HotTotal << " out of " << Total << " profile counts ("
     << percent(HotTotal, Total) << ") are from hot functions.\n"
     << " Total sample (%)       Max sample        Entry sample    "
        "Function name\n";
  for (auto [Function, Peak] :
       ArrayRef(Hot).take_front(Limit ? Limit : Hot.size())) {
    OS << ' ' << Function->getTotalSamples() << " ("
       << percent(Function->getTotalSamples(), Total) << ')';
    OS.PadToColumn(24) << Peak;
    OS.PadToColumn(42) << Function->getHeadSamplesEstimate();
    OS.PadToColumn(58) << Function->getContext().toString() << '\n';
  }
}

Error pgo::listSampleProfile(StringRef Path, const SampleListingOptions &Opts,
                             raw_ostream &OS) {
  Expected<SampleProfileFile> Read = SampleProfileFile::read(Path);
  if (!Read)
    return Read.takeError();
  SampleProfileFile &File = *Read;
  scope_exit Bury([&] { File.bury(); });
  if (Opts.Sections) {
    if (!File->dumpSectionInfo(OS))
      return makeFileError(Path, "has no sections",
                           "only the --extbinary form has them");
    return Error::success();
  }

  if (Opts.JSON) {
    File->dumpJson(OS);
  } else if (Opts.AllFunctions || Opts.Function.empty()) {
    File->dump(OS);
  } else {
    const FunctionSamples *Function = File->getSamplesFor(Opts.Function);
    File->dumpFunctionProfile(Function ? *Function : FunctionSamples(), OS);
  }
  if (Opts.Symbols) {
    std::unique_ptr<ProfileSymbolList> Symbols = File->getProfileSymbolList();
    if (Symbols)
      Symbols->dump(OS);
  }
  if (Opts.DetailedSummary) {
    File->getSummary().printSummary(OS);
    File->getSummary().printDetailedSummary(OS);
  }
  if (Opts.HotFunctions || Opts.TopN)
    printHotFunctions(File, Opts.TopN, OS);
  return Error::success();
}
