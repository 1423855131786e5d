//===- Evaluate.cpp - What a group gained ---------------------------------===//

#include "Loop/Evaluate.h"
#include "Loop/Builder.h"
#include "Loop/Loop.h"
#include "Loop/Recordings.h"
#include "Loop/StageBuild.h"
#include "Loop/Timing.h"
#include "Report/Comparison.h"
#include "Report/ReportFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Stamp.h"

using namespace llvm;
using namespace llvm::pgo;

/// A comparison holds for as long as the optimized files and the command do.
static Stamp stampComparison(const Group &G, const Product &Shipped) {
  Stamp Result(G.path("comparison.stamp"));
  for (const std::string &File : Shipped.linkedFiles())
    Result.addContents(File);
  return Result.addAll(
      Shipped.Runs.Benchmark.value_or(Workload()).Command.Args);
}

Error pgo::compareWithPlainBuild(const Group &G) {
  Expected<Product> Shipped = G.Builds->shipped();
  if (!Shipped)
    return Shipped.takeError();
  Expected<Contestant> Optimized = contestantOf(*Shipped);
  if (!Optimized)
    return Optimized.takeError();
  if (!Shipped->Runs.Benchmark)
    reportWarning(
        G.Name + ": timing the training command, which flatters the result",
        "give add_pgo_target a BENCHMARK with other input (llvm-pgo build: "
        "--benchmark)");
  Expected<Product> Plain = StageBuild(G, Stage::Plain).build();
  if (!Plain)
    return Plain.takeError();
  Expected<Contestant> Baseline = contestantOf(*Plain);
  if (!Baseline)
    return Baseline.takeError();

  G.announce("timing " + quoteCommand(Optimized->Command.Args));
  TimingOptions Opts;
  Opts.Paired = G.Wanted.Paired;
  Expected<Comparison> Result = compareSpeed(*Baseline, *Optimized, Opts);
  if (!Result)
    return Result.takeError();
  printComparison(*Result, outs());
  std::string JSON;
  raw_string_ostream OS(JSON);
  printComparisonAsJSON(*Result, OS);
  if (Error E = writeFileIfChanged(G.path("comparison.json"), JSON))
    return E;
  return stampComparison(G, *Shipped).save();
}

Error pgo::writeGroupReport(const Group &G) {
  Expected<Product> Shipped = G.Builds->shipped();
  if (!Shipped)
    return Shipped.takeError();
  if (Shipped->Runs.Benchmark && !stampComparison(G, *Shipped).isCurrent())
    if (Error E = compareWithPlainBuild(G))
      return E;
  Expected<Product> Plain = StageBuild(G, Stage::Plain).build();
  if (!Plain)
    return Plain.takeError();
  StageBuild Profiled(G, isSampling(G.Chosen.Method) ? Stage::Generate
                                                     : Stage::Annotate);
  Expected<Product> WithLines = Profiled.build();
  if (!WithLines)
    return WithLines.takeError();

  ReportOptions Opts;
  Opts.Profile = G.profile();
  Opts.Output = G.path("report.html");
  Opts.Title = G.Name;
  Opts.SourceDirectory = G.SourceDir;
  Opts.Trained = WithLines->linkedFiles();
  Opts.Plain = Plain->linkedFiles();
  Opts.Optimized = Shipped->linkedFiles();
  if (stampComparison(G, *Shipped).isCurrent())
    Opts.Comparison = G.path("comparison.json");
  // Training's own recordings are long gone. Where builds do not train, neither
  // does the report.
  auto WriteWithTimes = [&](const Product &Trained) -> Error {
    G.announce("sampling the training, for the report");
    Recordings Recorded(Profiled.path("recordings"));
    if (Error E = Recorded.record(Trained).takeError())
      return E;
    Opts.Traces = Recorded.files();
    return writeReport(Opts);
  };
  bool HasTimes = isSampling(G.Chosen.Method) &&
                  G.Wanted.CheckedInProfile.empty() &&
                  G.Wanted.Retrain != Retraining::Off;
  if (Error E = HasTimes ? useTrainingBuild(G, /*Update=*/false, WriteWithTimes)
                         : writeReport(Opts))
    return E;
  G.announce("wrote " + Opts.Output);
  return Error::success();
}
