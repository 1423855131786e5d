//===- Timing.cpp - Timing two programs on a noisy machine ----------------===//

#include "Loop/Timing.h"
#include "Loop/StandIns.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include <sched.h>

using namespace llvm;
using namespace llvm::pgo;

Expected<Contestant> pgo::contestantOf(const Product &Built) {
  if (!Built.Runs.Benchmark &&
      (Built.Runs.Training.empty() || Built.Runs.Training.front().StopAfter))
    return makeError(Built.Name + ": there is nothing to time",
                     "give add_pgo_target a BENCHMARK command (llvm-pgo build: "
                     "--benchmark)");
  const Workload &W = Built.Runs.Benchmark ? *Built.Runs.Benchmark
                                           : Built.Runs.Training.front();
  if (Error E = makeDirectory(W.Command.Directory))
    return E;
  return Contestant{Built.Targets.empty() ? Built.Name
                                          : Built.Targets.front().File,
                    W.Command, Built.Targets};
}

/// Returns the times of \p First and \p Second, started in that order.
static Expected<std::pair<double, double>>
timePair(const Contestant &First, const Contestant &Second, bool Paired) {
  ProcessSpec Specs[] = {First.Command, Second.Command};
  std::vector<ProcessResult> Results;
  auto Run = [&](ArrayRef<ProcessSpec> Commands,
                 ArrayRef<Artifact> Targets) -> Error {
    StandIns Places;
    if (Error E = Places.add(Targets))
      return E;
    auto Ended = ProcessSet(/*AdoptOrphans=*/true).run(Commands, /*Jobs=*/2);
    if (Ended)
      append_range(Results, *Ended);
    return Ended.takeError();
  };
  if (Error E = Paired ? Run(Specs, {}) : Run(First.Command, First.Targets))
    return E;
  if (Error E = Paired ? Error::success() : Run(Second.Command, Second.Targets))
    return E;
  for (auto [Spec, Result] : zip_equal(Specs, Results))
    if (!Result.succeeded())
      return makeProcessError("the benchmark", Spec, Result,
                              Paired ? "a command that holds a port or a file "
                                       "cannot be timed in pairs"
                                     : "a benchmark must exit with status 0");
  auto Seconds = [&](const ProcessResult &Result) {
    return std::max(Paired ? Result.CPUSeconds : Result.WallSeconds, 1e-6);
  };
  return std::pair(Seconds(Results.front()), Seconds(Results.back()));
}

static Comparison::Side describe(const Contestant &C) {
  Comparison::Side Side;
  Side.Path = C.File;
  (void)sys::fs::file_size(C.File, Side.FileBytes);
  return Side;
}

Expected<Comparison> pgo::compareSpeed(Contestant Baseline,
                                       Contestant Optimized,
                                       const TimingOptions &Opts) {
  // Two builds that take the same places cannot run at once.
  auto TakesPlaces = [](const Artifact &T) { return !T.Places.empty(); };
  bool Paired = Opts.Paired && none_of(Baseline.Targets, TakesPlaces) &&
                none_of(Optimized.Targets, TakesPlaces);
  if (Paired) {
    cpu_set_t Core;
    CPU_ZERO(&Core);
    CPU_SET(sched_getcpu(), &Core);
    Baseline.Command.Prepare = Optimized.Command.Prepare = [Core] {
      sched_setaffinity(0, sizeof(Core), &Core);
    };
  }
  Comparison Result;
  Result.Baseline = describe(Baseline);
  Result.Optimized = describe(Optimized);
  Result.Paired = Paired;

  // Round 0 fills the caches. Each side goes first in every other round.
  std::vector<std::pair<double, double>> Times;
  double Spent = 0;
  for (unsigned Round = 0; Round <= Opts.MaxPairs; ++Round) {
    bool Swap = Round % 2;
    auto Pair = timePair(Swap ? Optimized : Baseline,
                         Swap ? Baseline : Optimized, Paired);
    if (!Pair)
      return Pair.takeError();
    if (Swap)
      std::swap(Pair->first, Pair->second);
    Spent += Pair->first + Pair->second;
    if (Round)
      Times.push_back(*Pair);
    if (Round < 2)
      continue;
    Result.estimate(Times);
    bool Narrow = 100 * (Result.High / Result.Speedup - 1) <= Opts.Precision;
    bool Wins = Opts.Threshold && Result.Low > *Opts.Threshold;
    bool Loses = Opts.Threshold && Result.High < *Opts.Threshold;
    if (((Narrow || Wins) && Round >= Opts.MinPairs) || (Loses && Round >= 4) ||
        Spent >= Opts.MaxSeconds)
      break;
  }
  return Result;
}
