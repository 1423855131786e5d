//===- Search.cpp - Finding a program's fastest pipeline ------------------===//

#include "Pipeline/Search.h"
#include "Pipeline/Candidates.h"
#include "Pipeline/NestedBuild.h"
#include "Pipeline/Planning.h"
#include "Pipeline/SearchSteps.h"
#include "Pipeline/TrainingInputs.h"
#include "Pipeline/TuningFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "Support/UTF8.h"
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
  explicit Search(const Manifest &M) : M(M), Best(M) {}

  Error start();
  Error climb();
  /// Leaves the default in best() unless the winner holds up. Gives the
  /// verdict.
  Expected<std::string> confirm();
  const Manifest &best() const { return Best; }

private:
  bool triedAnything() const { return !Saved.Tried.empty(); }
  std::string path(StringRef Name) const {
    return pathIn(searchDirectory(M), Name);
  }
  /// Adds the time since the last call to what is spent, and returns it.
  double lap();
  Error save();
  Expected<Stamp> stampInputs() const;
  double raceSeconds() const { return std::max(M.Budget / 40, 5 * Saved.Pair); }
  double finalSeconds() const {
    return std::max(M.Budget / 12, 11 * Saved.Pair);
  }
  TimingOptions timing(double Seconds) const;
  Expected<Comparison> race(const Manifest &Candidate);
  Error drop(StringRef Name, Error Cause) const;
  Error take(const SearchStep &S);

  const Manifest &M;
  Manifest Best;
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
  Opts.Paired = M.Paired;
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
  Manifest Counting = M;
  Counting.Method = Mode::Instr;
  Expected<Manifest> Nested = NestedBuild(Counting, Stage::Generate).build();
  if (!Nested)
    return Nested.takeError();
  Stamp Result(path("inputs.stamp"));
  Result.addStatus(toolPath()).add(nameOf(M.LTO)).add(nameOf(M.Passes));
  Result.addAll(M.Benchmark->Command.Args);
  if (Error E = addTrainingInputs(Result, M, *Nested))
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
    M.announce(formatv("resuming the search, with {0:f0} of {1:f0} s spent",
                       Saved.Spent, M.Budget));
  } else {
    if (Error E = makeDirectory(searchDirectory(M), /*Empty=*/true))
      return E;
    M.announce(formatv("searching for up to {0:f0} s, from mode instr; each "
                       "step is timed against the best so far",
                       M.Budget));
  }
  if (Error E =
          parseTuning(Saved.Best, path("progress"), Best.Method, Best.Tuned))
    return E;

  if (Error E = profileFor(Best).takeError())
    return E;
  Saved.Training = std::max(Saved.Training, lap());
  if (Error E = buildCandidate(Best, Saved.Place).moveInto(Leader))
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

Expected<Comparison> Search::race(const Manifest &Candidate) {
  Expected<Contestant> Rival = buildCandidate(Candidate, !Saved.Place);
  if (!Rival)
    return Rival.takeError();
  // One that hangs must not use up the budget.
  double &Limit = Rival->Command.TimeLimit;
  Limit = std::min(Limit, 10 * Saved.Pair + 10);
  TimingOptions Opts = timing(raceSeconds());
  Opts.Threshold = LeastSpeedup;
  Expected<Comparison> Result = compareSpeed(Leader, *Rival, Opts);
  if (Result && isGain(*Result)) {
    if (Error E = verifyCandidate(Candidate, !Saved.Place))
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
  reportWarning(M.Name + ": " + Name +
                " is dropped: " + toString(std::move(Cause)));
  return Error::success();
}

Error Search::take(const SearchStep &S) {
  auto Try = [&]() -> Expected<std::string> {
    Manifest Candidate = Best;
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
    M.announce(S.Name + ": " + *Outcome);
  else if (Error E = drop(S.Name, Outcome.takeError()))
    return E;
  Saved.Tried.push_back(S.Name);
  return save();
}

Error Search::climb() {
  Expected<std::string> Plugin = findPlugin(M);
  if (!Plugin)
    return Plugin.takeError();
  std::vector<SearchStep> Steps =
      searchSteps(M, !Plugin->empty() && M.Passes == PassChoice::On);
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
    if (Saved.Spent + Cost + LastStep + CS + finalSeconds() > M.Budget) {
      Skipped.push_back(S.Name);
      Missing += Cost - raceSeconds() + 10 * Saved.Pair;
    } else if (Error E = take(S)) {
      return E;
    }
  }
  if (!Skipped.empty())
    M.announce(
        formatv("the budget did not reach {0}; raise it to about {1:f0} s, and "
                "the search goes on from here",
                join(Skipped, ", "), 1.2 * (Saved.Spent + Missing + 2 * CS)));
  return Error::success();
}

Expected<std::string> Search::confirm() {
  Manifest Default = M;
  Default.Method = Mode::CS;
  Default.Tuned = Tuning();
  Manifest Winner = std::exchange(Best, Default);
  if (!triedAnything())
    return "the budget is too small to try anything, so the default is kept";
  std::string Verdict = "nothing beats the default, mode cs, which is kept";
  if (Winner.Method == Mode::CS && Winner.Tuned.empty())
    return Verdict;

  Expected<Contestant> Baseline = buildCandidate(Default, !Saved.Place);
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
static Stamp stampEnd(const Manifest &M) {
  return Stamp(M.path("search.stamp")).add(std::to_string(M.Budget));
}

bool pgo::isSearchDue(const Manifest &M) {
  return !sys::fs::exists(M.tuningFile()) ||
         (M.CheckedInProfile.empty() && !stampEnd(M).isCurrent());
}

Expected<std::string> pgo::search(Manifest &M) {
  if (!M.Benchmark)
    return makeError(M.Name + ": MODE tune has nothing to time",
                     "give add_pgo_target a BENCHMARK command, with other "
                     "input than training");
  if (stampEnd(M).isCurrent())
    if (Error E = makeDirectory(searchDirectory(M), /*Empty=*/true))
      return E;
  stampEnd(M).invalidate();
  Search S(M);
  if (Error E = S.start())
    return E;
  if (Error E = S.climb())
    return E;
  Expected<std::string> Verdict = S.confirm();
  if (!Verdict)
    return Verdict.takeError();
  Expected<std::string> Profile = profileFor(S.best());
  if (!Profile)
    return Profile;

  M = S.best();
  M.announce(*Verdict);
  std::string File = M.tuningFile();
  if (Error E = makeDirectory(sys::path::parent_path(File)))
    return E;
  if (Error E =
          writeFileIfChanged(File, "# Written by llvm-pgo: " + *Verdict +
                                       ".\n" + formatTuning(M.Method, M.Tuned)))
    return E;
  M.announce("wrote " + File);
  if (Error E = stampEnd(M).save())
    return E;
  return Profile;
}
