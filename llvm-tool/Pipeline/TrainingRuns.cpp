//===- TrainingRuns.cpp - Running the training commands -------------------===//

#include "Pipeline/TrainingRuns.h"
#include "Driver/CounterRuntime.h"
#include "Pipeline/Isolation.h"
#include "Pipeline/StrayCopies.h"
#include "Support/Files.h"
#include "Support/Stamp.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include <csignal>
#include <sys/wait.h>

using namespace llvm;
using namespace llvm::pgo;

/// The command of \p W, with what it prints going to \p Output. What ctest
/// prints is its own, and a server's depends on when it is stopped.
static ProcessSpec transcribed(const Manifest &M, const Workload &W,
                               RunOutput &Output) {
  ProcessSpec Spec = W.Command;
  Output = RunOutput();
  StringRef Group = sys::path::parent_path(M.Directory);
  StringRef Outer = sys::path::parent_path(sys::path::parent_path(Group));
  if (W.Kind != Workload::CTest && !W.StopAfter)
    Spec.OnLine = [&Output, Group, Outer](StringRef Line) {
      Output.addLine(Line, Group, Outer);
    };
  return Spec;
}

/// Returns whether all commands ran side by side and succeeded. If not, they
/// have changed nothing but their counts.
static Expected<bool> trySideBySide(const Manifest &M, Transcript &Printed) {
  unsigned Cores = hardware_concurrency().compute_thread_count();
  if (Cores < 2 || M.Training.size() < 2)
    return false;
  // The same commands would be stopped again, in this stage or the next.
  Stamp Stopped(pathIn(sys::path::parent_path(M.Directory), "in-order.stamp"));
  std::vector<ProcessSpec> Specs;
  for (auto [W, Output] : zip_equal(M.Training, Printed.Runs)) {
    if (W.Kind != Workload::Program || W.StopAfter)
      return false;
    Specs.emplace_back(transcribed(M, W, Output)).Prepare = forbidSideEffects;
    for (const std::string &Word : W.Command.Args)
      Stopped.add(sys::path::filename(Word));
  }
  if (Stopped.isCurrent())
    return false;

  M.announce(formatv("training: {0} runs side by side", Specs.size()));
  auto Results = ProcessSet().run(Specs, Cores);
  if (!Results)
    return Results.takeError();
  for (auto [Result, Output] : zip_equal(*Results, Printed.Runs))
    Output.Seconds = Result.WallSeconds;
  if (all_of(*Results, [](const ProcessResult &R) { return R.succeeded(); }))
    return true;
  M.announce("the runs may depend on each other: starting again, in order");
  if (Error E = Stopped.save())
    return E;
  return false;
}

static Error runOne(ProcessSet &Processes, const Manifest &M, const Workload &W,
                    ArrayRef<std::string> Prefix, RunOutput &Output) {
  ProcessSpec Spec = transcribed(M, W, Output);
  Spec.Args.insert(Spec.Args.begin(), Prefix.begin(), Prefix.end());
  bool Stops = W.StopAfter > 0;
  if (Stops)
    Spec.TimeLimit = W.StopAfter;
  auto Results = Processes.run(Spec);
  if (!Results)
    return Results.takeError();

  ProcessResult &Result = Results->front();
  Output.Seconds = Result.WallSeconds;
  if (Stops && Result.ReachedTimeLimit) {
    // A server may answer SIGTERM with any status, but not with a crash.
    if (!WIFSIGNALED(Result.Status) ||
        is_contained({SIGTERM, SIGKILL}, WTERMSIG(Result.Status)))
      return Error::success();
    Result.ReachedTimeLimit = false;
  }
  if (Result.succeeded())
    return Error::success();
  return makeProcessError(
      M.Name + ": training", W.Command, Result,
      Result.ReachedTimeLimit
          ? formatv("it hung, or needs a TIMEOUT above {0:f1} seconds; end a "
                    "server with STOP_AFTER",
                    Spec.TimeLimit)
                .str()
          : "training must exit with status 0; accept a failure in a script");
}

static Error runInOrder(const Manifest &M, RunPrefix Prefix, bool Announce,
                        Transcript &Printed) {
  // One set for all: a command may start a server that the next one uses.
  ProcessSet Processes(/*AdoptOrphans=*/true);
  for (auto [Index, W, Output] : enumerate(M.Training, Printed.Runs)) {
    std::vector<std::string> Shown = W.Command.Args;
    Shown[0] = sys::path::filename(W.Command.Args[0]);
    if (Announce)
      M.announce(formatv("training run {0} of {1}: {2}", Index + 1,
                         M.Training.size(), quoteCommand(Shown)));
    if (Error E =
            runOne(Processes, M, W,
                   Prefix ? Prefix(Index) : std::vector<std::string>(), Output))
      return E;
  }
  return Error::success();
}

/// Calls \p Run when all is in place for the commands.
static Expected<Transcript> withPlaces(const Manifest &M,
                                       function_ref<Error(Transcript &)> Run) {
  for (const Workload &W : M.Training)
    if (Error E = makeDirectory(W.Command.Directory))
      return E;
  Transcript Printed;
  Printed.Runs.resize(M.Training.size());
  if (Error E = lendingCopies(M, [&] { return Run(Printed); }))
    return E;
  return Printed;
}

Expected<Transcript> pgo::runTraining(const Manifest &M, StringRef Samples,
                                      RunPrefix Prefix) {
  auto Run = [&](Transcript &Printed) -> Error {
    if (!Prefix) {
      if (Error E = prepareCountsDirectory(Samples))
        return E;
      Expected<bool> Done = trySideBySide(M, Printed);
      if (!Done || *Done)
        return Done.takeError();
    }
    if (Error E = Prefix ? makeDirectory(Samples, /*Empty=*/true)
                         : prepareCountsDirectory(Samples))
      return E;
    return runInOrder(M, Prefix, /*Announce=*/true, Printed);
  };
  return withPlaces(M, [&](Transcript &Printed) {
    Error E = Run(Printed);
    return joinErrors(std::move(E), gatherCounts(Samples));
  });
}

Manifest pgo::withTimesOf(const Transcript &Earlier, Manifest Nested) {
  // A build in parallel may take most of the machine.
  constexpr double Factor = 20, ExtraSeconds = 30;
  for (auto [W, Run] : zip(Nested.Training, Earlier.Runs))
    if (double Limit = Factor * Run.Seconds + ExtraSeconds;
        !W.Command.TimeLimit || Limit < W.Command.TimeLimit)
      W.Command.TimeLimit = Limit;
  return Nested;
}

Expected<Transcript> pgo::rerunTraining(const Manifest &M) {
  return withPlaces(M, [&](Transcript &Printed) {
    return runInOrder(M, nullptr, /*Announce=*/false, Printed);
  });
}
