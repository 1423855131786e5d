//===- ReportFile.cpp - From input files to the HTML report ---------------===//

#include "Report/ReportFile.h"
#include "Analysis/SourceLocator.h"
#include "CallGraph/CallGraphLoader.h"
#include "Report/HTMLReport.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static Error addProfile(const ReportOptions &Opts, ReportContents &Contents) {
  if (Opts.Profile.empty())
    return Error::success();
  if (Error E = digestProfile(Opts.Profile).moveInto(Contents.Profile))
    return E;
  Contents.Inputs.push_back(Opts.Profile);
  Contents.HasTrainingBinaries = !Opts.Trained.empty();
  return locateInSource(*Contents.Profile, Opts.Trained, Opts.NumAnnotated);
}

static Error addTraces(const ReportOptions &Opts, ReportContents &Contents) {
  if (Opts.Traces.empty())
    return Error::success();
  CallGraphSources Sources;
  Sources.Files = Opts.Traces;
  Sources.Binaries = Opts.Trained;
  Sources.XRay.DeduceSiblingCalls = Sources.XRay.KeepGoing = true;
  Sources.XRay.Percentiles = false;
  append_range(Contents.Inputs, Opts.Traces);
  return loadCallGraph(Sources).moveInto(Contents.Trace);
}

static Error addComparison(const ReportOptions &Opts,
                           ReportContents &Contents) {
  if (Opts.Comparison.empty())
    return Error::success();
  return readComparison(Opts.Comparison).moveInto(Contents.Gain);
}

static Error addSizes(const ReportOptions &Opts, ReportContents &Contents) {
  for (const std::vector<std::string> *Build : {&Opts.Plain, &Opts.Optimized})
    for (StringRef Path : *Build)
      if (Error E = BinarySize::measure(Path, Build == &Opts.Optimized)
                        .moveInto(Contents.Sizes.emplace_back()))
        return E;
  return Error::success();
}

Error pgo::writeReport(const ReportOptions &Opts) {
  if (Opts.Profile.empty() && Opts.Traces.empty())
    return makeError("nothing to report on", "pass a profile, or --trace");
  ReportContents Contents;
  for (auto Add : {addProfile, addTraces, addComparison, addSizes})
    if (Error E = Add(Opts, Contents))
      return E;
  Contents.Title = Opts.Title.empty()
                       ? sys::path::filename(Contents.Inputs[0]).str()
                       : Opts.Title;
  Contents.SourceDirectory = Opts.SourceDirectory;
  return writeFile(Opts.Output, [&](raw_ostream &OS) {
    writeHTMLReport(Contents, OS);
    return Error::success();
  });
}
