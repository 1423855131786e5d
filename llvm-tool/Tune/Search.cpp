//===- Search.cpp - Finding a program's fastest pipeline ------------------===//

#include "Tune/Search.h"
#include "Loop/Builder.h"
#include "Loop/Planning.h"
#include "Loop/StageBuild.h"
#include "Loop/TrainingInputs.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "Support/UTF8.h"
#include "Tune/Candidates.h"
#include "Tune/SearchSteps.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <chrono>

using namespace llvm;
using namespace llvm::pgo;

/// Less than this is not worth a departure from the default.
static constexpr double LeastSpeedup = 1.005;
/// Two copies of a large program can differ by this much, run after run.
static constexpr double SameSpeed = 1.01;

namespace {
/// What a search saves after each step, to go on from. Times are in seconds.
struct Progress {
  std::string Best = "mode instr";
  /// Where Best is built.
  int Place = 0;
  std::vector<std::string> Tried;
  double Spent = 0;
  /// What it takes to train, to build, and to time one pair of runs.
  double Training = 0, Building = 0, Pair = 0;
};

class Search {
public:
  Search(const Group &G, const Workload &Benchmark)
      : G(G), Benchmark(Benchmark), Best(G.Chosen) {}

  Error start();
  Error climb();
  /// Leaves the default in best() unless the winner holds up. Gives the
  /// verdict.
  Expected<std::string> confirm();
  const Variant &best() const { return Best; }

private:
  bool triedAnything() const { return !Saved.Tried.empty(); }
  std::string path(StringRef Name) const {
    return pathIn(searchDirectory(G), Name);
  }
  /// Adds the time since the last call to what is spent, and returns it.
  double lap();
  Error save();
  Expected<Stamp> stampInputs() const;
  double raceSeconds() const {
    return std::max(G.Wanted.Budget / 40, 5 * Saved.Pair);
  }
  double finalSeconds() const {
    return std::max(G.Wanted.Budget / 12, 11 * Saved.Pair);
  }
  TimingOptions timing(double Seconds) const;
  Expected<Comparison> race(const Variant &Candidate);
  Error drop(StringRef Name, Error Cause) const;
  Error take(const SearchStep &S);

  const Group &G;
  const Workload &Benchmark;
  Variant Best;
  Contestant Leader;
  Progress Saved;
  std::chrono::steady_clock::time_point Last = std::chrono::steady_clock::now();
};

bool fromJSON(const json::Value &V, Progress &P, json::Path Path) {
  json::ObjectMapper O(V, Path);
  return O && O.map("best", P.Best) && O.map("place", P.Place) &&
         O.map("tried", P.Tried) && O.map("spent", P.Spent) &&
         O.map("training", P.Training) && O.map("building", P.Building) &&
         O.map("pair", P.Pair);
}
} // namespace

static std::string describe(const Comparison &C) {
  return formatv("{0:f3}x ({1:f3} to {2:f3})", C.Speedup, C.Low, C.High);
}

static bool isGain(const Comparison &C) {
  return C.Low > 1 && C.Speedup >= LeastSpeedup;
}

double Search::lap() {
  auto Before = std::exchange(Last, std::chrono::steady_clock::now());
  double Seconds = std::chrono::duration<double>(Last - Before).count();
  Saved.Spent += Seconds;
  return Seconds;
}

TimingOptions Search::timing(double Seconds) const {
  TimingOptions Opts;
  Opts.Paired = G.Wanted.Paired;
  Opts.Precision = 0.3;
  Opts.MaxSeconds = Seconds;
  Opts.MaxPairs = 100;
  return Opts;
}

Error Search::save() {
  lap();
  json::Value Root =
      json::Object{{"best", asUTF8(formatTuning(Best.Method, Best.Tuned))},
                   {"place", Saved.Place},
                   {"tried", Saved.Tried},
                   {"spent", Saved.Spent},
                   {"training", Saved.Training},
                   {"building", Saved.Building},
                   {"pair", Saved.Pair}};
  return writeFileIfChanged(path("progress"), formatv("{0}", Root).str());
}

Expected<Stamp> Search::stampInputs() const {
  Group Counting = G;
  Counting.Chosen.Method = Mode::Instr;
  Expected<Product> Trained = StageBuild(Counting, Stage::Generate).build();
  if (!Trained)
    return Trained.takeError();
  Stamp Result(path("inputs.stamp"));
  Result.addStatus(toolPath())
      .add(nameOf(G.Wanted.LTO))
      .add(nameOf(G.Wanted.Passes));
  Result.addAll(Benchmark.Command.Args);
  if (Error E = addTrainingInputs(Result, G, *Trained))
    return E;
  return Result;
}

Error Search::start() {
  Expected<Stamp> Inputs = stampInputs();
  if (!Inputs)
    return Inputs.takeError();
  auto File = MemoryBuffer::getFile(path("progress"));
  if (File && Inputs->isCurrent()) {
    if (Error E = json::parse<Progress>((*File)->getBuffer()).moveInto(Saved))
      return createFileError(path("progress"), std::move(E));
    G.announce(formatv("resuming the search, with {0:f0} of {1:f0} s spent",
                       Saved.Spent, G.Wanted.Budget));
  } else {
    if (Error E = makeDirectory(searchDirectory(G), /*Empty=*/true))
      return E;
    G.announce(formatv("searching for up to {0:f0} s, from mode instr; each "
                       "step is timed against the best so far",
                       G.Wanted.Budget));
  }
  if (Error E =
          parseTuning(Saved.Best, path("progress"), Best.Method, Best.Tuned))
    return E;

  if (Error E = profileFor(G.with(Best)).takeError())
    return E;
  Saved.Training = std::max(Saved.Training, lap());
  if (Error E = buildCandidate(G.with(Best), Saved.Place).moveInto(Leader))
    return E;
  Saved.Building = std::max(Saved.Building, lap());
  // A benchmark that fails here is at fault, and no candidate.
  TimingOptions Trial = timing(/*Seconds=*/0);
  Trial.MaxPairs = 0;
  if (Error E = compareSpeed(Leader, Leader, Trial).takeError())
    return E;
  Saved.Pair = lap();
  if (Error E = save())
    return E;
  // Training may have written files that its commands name.
  Expected<Stamp> After = stampInputs();
  return After ? After->save() : After.takeError();
}

Expected<Comparison> Search::race(const Variant &Candidate) {
  Expected<Contestant> Rival = buildCandidate(G.with(Candidate), !Saved.Place);
  if (!Rival)
    return Rival.takeError();
  // One that hangs must not use up the budget.
  Rival->Command.limitTo(10 * Saved.Pair + 10);
  TimingOptions Opts = timing(raceSeconds());
  Opts.Threshold = LeastSpeedup;
  Expected<Comparison> Result = compareSpeed(Leader, *Rival, Opts);
  if (Result && isGain(*Result)) {
    if (Error E = verifyCandidate(G.with(Candidate), !Saved.Place))
      return E;
    Best = Candidate;
    Leader = *Rival;
    Saved.Place = !Saved.Place;
  }
  return Result;
}

/// A failure is the candidate's, unless the user has stopped the search.
Error Search::drop(StringRef Name, Error Cause) const {
  if (wasInterrupted())
    return Cause;
  reportWarning(G.Name + ": " + Name +
                " is dropped: " + toString(std::move(Cause)));
  return Error::success();
}

Error Search::take(const SearchStep &S) {
  auto Try = [&]() -> Expected<std::string> {
    Variant Candidate = Best;
    Expected<bool> Differs = S.Apply(Candidate);
    if (!Differs)
      return Differs.takeError();
    if (!*Differs)
      return "nothing to change";
    Expected<Comparison> Result = race(Candidate);
    if (!Result)
      return Result.takeError();
    return describe(*Result) + (isGain(*Result) ? ", kept" : ", dropped");
  };
  Expected<std::string> Outcome = Try();
  if (Outcome)
    G.announce(S.Name + ": " + *Outcome);
  else if (Error E = drop(S.Name, Outcome.takeError()))
    return E;
  Saved.Tried.push_back(S.Name);
  return save();
}

Error Search::climb() {
  Expected<std::string> Plugin = findPlugin(G);
  if (!Plugin)
    return Plugin.takeError();
  std::vector<SearchStep> Steps =
      searchSteps(G, !Plugin->empty() && G.Wanted.Passes == PassChoice::On);
  double CS = Saved.Training + 2 * Saved.Building;
  SmallVector<std::string> Skipped;
  double Missing = 0;
  for (const SearchStep &S : Steps) {
    if (is_contained(Saved.Tried, S.Name))
      continue;
    // The last step is the default itself, until a choice has been kept.
    double LastStep = (Best.Tuned.empty() ? 0 : CS) + raceSeconds();
    double Cost = raceSeconds();
    if (&S == &Steps.back())
      Cost = std::exchange(LastStep, 0);
    else if (Best.Method == Mode::CS)
      Cost += CS;
    else
      Cost += Saved.Building + (S.Trains ? Saved.Training : 0);
    // Time is kept back for that step, and to build and time the default.
    if (Saved.Spent + Cost + LastStep + CS + finalSeconds() > G.Wanted.Budget) {
      Skipped.push_back(S.Name);
      Missing += Cost - raceSeconds() + 10 * Saved.Pair;
    } else if (Error E = take(S)) {
      return E;
    }
  }
  if (!Skipped.empty())
    G.announce(
        formatv("the budget did not reach {0}; raise it to about {1:f0} s, and "
                "the search goes on from here",
                join(Skipped, ", "), 1.2 * (Saved.Spent + Missing + 2 * CS)));
  return Error::success();
}

Expected<std::string> Search::confirm() {
  Variant Default;
  Variant Winner = std::exchange(Best, Default);
  if (!triedAnything())
    return "the budget is too small to try anything, so the default is kept";
  std::string Verdict = "nothing beats the default, mode cs, which is kept";
  if (Winner.Method == Mode::CS && Winner.Tuned.empty())
    return Verdict;

  Expected<Contestant> Baseline = buildCandidate(G.with(Default), !Saved.Place);
  if (!Baseline)
    return Baseline.takeError();
  Expected<Comparison> Result =
      compareSpeed(*Baseline, Leader, timing(finalSeconds()));
  if (!Result) {
    if (Error E = drop("the best candidate", Result.takeError()))
      return E;
    return Verdict;
  }
  if (Result->Low <= SameSpeed)
    return Verdict + "; on new runs, the best candidate gave " +
           describe(*Result);
  Best = std::move(Winner);
  return "on new runs, the winner is " + describe(*Result) +
         " as fast as the default";
}

/// Current once a search with this budget has come to an end.
static Stamp stampEnd(const Group &G) {
  return Stamp(G.path("search.stamp")).add(std::to_string(G.Wanted.Budget));
}

bool pgo::isSearchDue(const Group &G) {
  return !sys::fs::exists(G.tuningFile()) ||
         (G.Wanted.CheckedInProfile.empty() && !stampEnd(G).isCurrent());
}

Expected<std::string> pgo::search(Group &G) {
  Expected<Product> Shipped = G.Builds->shipped();
  if (!Shipped)
    return Shipped.takeError();
  if (!Shipped->Runs.Benchmark)
    return makeError(G.Name + ": MODE tune has nothing to time",
                     "give add_pgo_target a BENCHMARK command, with other "
                     "input than training (llvm-pgo build: --benchmark)");
  if (stampEnd(G).isCurrent())
    if (Error E = makeDirectory(searchDirectory(G), /*Empty=*/true))
      return E;
  stampEnd(G).invalidate();
  Search S(G, *Shipped->Runs.Benchmark);
  if (Error E = S.start())
    return E;
  if (Error E = S.climb())
    return E;
  Expected<std::string> Verdict = S.confirm();
  if (!Verdict)
    return Verdict.takeError();
  Expected<std::string> Profile = profileFor(G.with(S.best()));
  if (!Profile)
    return Profile;

  G.Chosen = S.best();
  G.announce(*Verdict);
  std::string File = G.tuningFile();
  if (Error E = makeDirectory(sys::path::parent_path(File)))
    return E;
  if (Error E = writeFileIfChanged(
          File, "# Written by llvm-pgo: " + *Verdict + ".\n" +
                    formatTuning(G.Chosen.Method, G.Chosen.Tuned)))
    return E;
  G.announce("wrote " + File);
  if (Error E = stampEnd(G).save())
    return E;
  return Profile;
}
