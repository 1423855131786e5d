//===- Report.cpp - llvm-pgo report ---------------------------------------===//

#include "Commands/Command.h"
#include "Profile/CallGraphLoader.h"
#include "Profile/SourceLocator.h"
#include "Report/HTMLReport.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runReport();
static Command Report("report",
                      "Write an HTML report of a profile and what it gained",
                      runReport);

static cl::opt<std::string> ProfilePath(cl::Positional, cl::desc("[profile]"),
                                        cl::sub(Report),
                                        cl::cat(toolOptions()));

static cl::opt<std::string>
    Output("output", cl::desc("Write to this file (default: report.html)"),
           cl::value_desc("file"), cl::init("report.html"), cl::sub(Report),
           cl::cat(toolOptions()));
static cl::alias OutputAlias("o", cl::desc("Alias for --output"),
                             cl::aliasopt(Output), cl::NotHidden);

static cl::opt<std::string> Title("title", cl::desc("The heading of the page"),
                                  cl::value_desc("text"), cl::sub(Report),
                                  cl::cat(toolOptions()));

static cl::list<std::string>
    Trained("training-binary",
            cl::desc("A binary that was profiled or traced, with line tables"),
            cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::list<std::string>
    Plain("plain-binary", cl::desc("A binary built without the profile"),
          cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::list<std::string>
    Optimized("optimized-binary", cl::desc("A binary built with the profile"),
              cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::list<std::string>
    Traces("trace", cl::desc("A recording, XRay trace or gmon file"),
           cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::opt<std::string> ComparisonPath(
    "comparison", cl::desc("What 'llvm-pgo compare --json' wrote"),
    cl::value_desc("file"), cl::sub(Report), cl::cat(toolOptions()));
static cl::opt<std::string>
    SourceDirectory("source-dir", cl::desc("Where relative source paths start"),
                    cl::value_desc("directory"), cl::init("."), cl::sub(Report),
                    cl::cat(toolOptions()));
static cl::opt<unsigned> NumAnnotated(
    "annotate",
    cl::desc("Show the source of the N hottest functions (default: 200)"),
    cl::value_desc("N"), cl::init(200), cl::sub(Report),
    cl::cat(toolOptions()));

static Error addProfile(ReportContents &Contents) {
  if (ProfilePath.empty())
    return Error::success();
  if (Error E = digestProfile(ProfilePath).moveInto(Contents.Profile))
    return E;
  Contents.Inputs.push_back(ProfilePath);
  Contents.HasTrainingBinaries = !Trained.empty();
  return locateInSource(*Contents.Profile, Trained, NumAnnotated);
}

static Error addTraces(ReportContents &Contents) {
  if (Traces.empty())
    return Error::success();
  CallGraphSources Sources;
  Sources.Files = Traces;
  Sources.Binaries = Trained;
  Sources.XRay.DeduceSiblingCalls = Sources.XRay.KeepGoing = true;
  Sources.XRay.Percentiles = false;
  append_range(Contents.Inputs, Traces);
  return loadCallGraph(Sources).moveInto(Contents.Trace);
}

static Error addComparison(ReportContents &Contents) {
  if (ComparisonPath.empty())
    return Error::success();
  return readComparison(ComparisonPath).moveInto(Contents.Gain);
}

static Error addSizes(ReportContents &Contents) {
  for (const std::vector<std::string> *Build : {&Plain, &Optimized})
    for (StringRef Path : *Build)
      if (Error E = BinarySize::measure(Path, Build == &Optimized)
                        .moveInto(Contents.Sizes.emplace_back()))
        return E;
  return Error::success();
}

static Error runReport() {
  if (ProfilePath.empty() && Traces.empty())
    return makeError("nothing to report on", "pass a profile, or --trace");
  ReportContents Contents;
  for (auto Add : {addProfile, addTraces, addComparison, addSizes})
    if (Error E = Add(Contents))
      return E;
  Contents.Title =
      Title.empty() ? sys::path::filename(Contents.Inputs[0]).str() : Title;
  Contents.SourceDirectory = SourceDirectory;
  return writeFile(Output, [&](raw_ostream &OS) {
    writeHTMLReport(Contents, OS);
    return Error::success();
  });
}
