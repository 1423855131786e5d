//===- Evaluate.cpp - What a group gained ---------------------------------===//

#include "Pipeline/Evaluate.h"
#include "Pipeline/Collect.h"
#include "Pipeline/Loop.h"
#include "Pipeline/NestedBuild.h"
#include "Pipeline/Timing.h"
#include "Report/ReportFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Stamp.h"

using namespace llvm;
using namespace llvm::pgo;

/// A comparison holds for as long as the optimized files and the command do.
static Stamp stampComparison(const Manifest &M) {
  Stamp Result(M.path("comparison.stamp"));
  for (const std::string &File : M.linkedFiles())
    Result.addContents(File);
  return Result.addAll(M.Benchmark.value_or(Workload()).Command.Args);
}

Error pgo::compareWithPlainBuild(const Manifest &M) {
  Expected<Contestant> Optimized = contestantOf(M);
  if (!Optimized)
    return Optimized.takeError();
  if (!M.Benchmark)
    reportWarning(
        M.Name + ": timing the training command, which flatters the result",
        "give add_pgo_target a BENCHMARK with other input");
  Expected<Manifest> Plain = NestedBuild(M, Stage::Plain).build();
  if (!Plain)
    return Plain.takeError();
  Expected<Contestant> Baseline = contestantOf(*Plain);
  if (!Baseline)
    return Baseline.takeError();

  M.announce("timing " + quoteCommand(Optimized->Command.Args));
  TimingOptions Opts;
  Opts.Paired = M.Paired;
  Expected<Comparison> Result = compareSpeed(*Baseline, *Optimized, Opts);
  if (!Result)
    return Result.takeError();
  printComparison(*Result, outs());
  std::string JSON;
  raw_string_ostream OS(JSON);
  printComparisonAsJSON(*Result, OS);
  if (Error E = writeFileIfChanged(M.path("comparison.json"), JSON))
    return E;
  return stampComparison(M).save();
}

Error pgo::writeGroupReport(const Manifest &M) {
  if (M.Benchmark && !stampComparison(M).isCurrent())
    if (Error E = compareWithPlainBuild(M))
      return E;
  Expected<Manifest> Plain = NestedBuild(M, Stage::Plain).build();
  if (!Plain)
    return Plain.takeError();
  NestedBuild Profiled(M, isSampling(M.Method) ? Stage::Generate
                                               : Stage::Annotate);
  Expected<Manifest> WithLines = Profiled.build();
  if (!WithLines)
    return WithLines.takeError();

  ReportOptions Opts;
  Opts.Profile = profileOf(M);
  Opts.Output = M.path("report.html");
  Opts.Title = M.Name;
  Opts.SourceDirectory = M.SourceDir;
  Opts.Trained = WithLines->linkedFiles();
  Opts.Plain = Plain->linkedFiles();
  Opts.Optimized = M.linkedFiles();
  if (M.CheckedInProfile.empty() && M.Retrain)
    Opts.Traces = recordingsIn(Profiled.samplesDirectory());
  if (stampComparison(M).isCurrent())
    Opts.Comparison = M.path("comparison.json");
  if (Error E = writeReport(Opts))
    return E;
  M.announce("wrote " + Opts.Output);
  return Error::success();
}
