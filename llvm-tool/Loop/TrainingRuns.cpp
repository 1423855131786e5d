//===- TrainingRuns.cpp - Running the training commands -------------------===//

#include "Loop/TrainingRuns.h"
#include "Driver/CounterRuntime.h"
#include "Loop/StandIns.h"
#include "Support/Files.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"
#include <csignal>
#include <sys/wait.h>

using namespace llvm;
using namespace llvm::pgo;

/// The command of \p W, with what it prints going to \p Output. What ctest
/// prints is its own, and a server's depends on when it is stopped.
static ProcessSpec transcribed(const Product &Built, const Workload &W,
                               RunOutput &Output) {
  ProcessSpec Spec = W.Command;
  Output = RunOutput();
  StringRef Group = sys::path::parent_path(Built.Directory);
  StringRef Outer = sys::path::parent_path(sys::path::parent_path(Group));
  if (W.Kind != Workload::CTest && !W.StopAfter)
    Spec.OnLine = [&Output, Group, Outer](StringRef Line) {
      Output.addLine(Line, Group, Outer);
    };
  return Spec;
}

/// Fails unless the command of \p W, run as \p Spec, has ended as it should.
static Error checkRun(const Product &Built, const Workload &W,
                      const ProcessSpec &Spec, ProcessResult Result) {
  if (W.StopAfter && Result.ReachedTimeLimit) {
    // A server may answer SIGTERM with any status, but not with a crash.
    if (!WIFSIGNALED(Result.Status) ||
        is_contained({SIGTERM, SIGKILL}, WTERMSIG(Result.Status)))
      return Error::success();
    Result.ReachedTimeLimit = false;
  }
  if (Result.succeeded())
    return Error::success();
  return makeProcessError(
      Built.Name + ": training", W.Command, Result,
      Result.ReachedTimeLimit
          ? formatv("it hung, or needs a TIMEOUT above {0:f1} seconds; end a "
                    "server with STOP_AFTER (llvm-pgo build: --timeout, "
                    "--stop-after)",
                    Spec.TimeLimit)
                .str()
          : "training must exit with status 0; accept a failure in a script");
}

static Error runAll(const Product &Built, RunPrefix Prefix, bool Announce,
                    double LingerSeconds, Transcript &Printed) {
  ArrayRef<Workload> Training = Built.Runs.Training;
  unsigned Cores = hardware_concurrency().compute_thread_count();
  std::vector<ProcessSpec> Specs;
  for (auto [Index, W, Output] : enumerate(Training, Printed.Runs)) {
    ProcessSpec &Spec = Specs.emplace_back(transcribed(Built, W, Output));
    if (Prefix) {
      Spec.Args = Prefix(Index);
      Spec.IsWrapper = !Spec.Args.empty();
      append_range(Spec.Args, W.Command.Args);
    }
    // ctest knows which of its tests must not meet, and its own -j wins.
    if (W.Kind == Workload::CTest && Built.Runs.InParallel)
      Spec.Environment.insert(Spec.Environment.begin(),
                              "CTEST_PARALLEL_LEVEL=" + std::to_string(Cores));
    if (W.StopAfter)
      Spec.TimeLimit = W.StopAfter;
  }
  // One set for all: a command may start a server that the next one uses.
  ProcessSet Processes(/*AdoptOrphans=*/true);
  size_t Batch = Built.Runs.InParallel ? Specs.size() : 1;
  for (size_t First = 0; First < Specs.size(); First += Batch) {
    std::vector<std::string> Shown = Training[First].Command.Args;
    Shown[0] = sys::path::filename(Training[First].Command.Args[0]);
    if (Announce && Batch > 1)
      Built.announce(formatv("training: {0} runs side by side", Batch));
    else if (Announce)
      Built.announce(formatv("training run {0} of {1}: {2}", First + 1,
                             Specs.size(), quoteCommand(Shown)));
    // The first failure ends the others, which may be waiting for that run.
    auto Check = [&](size_t Offset, const ProcessResult &Result) {
      size_t Index = First + Offset;
      Printed.Runs[Index].Seconds = Result.WallSeconds;
      return checkRun(Built, Training[Index], Specs[Index], Result);
    };
    if (Error E =
            Processes.run(ArrayRef(Specs).slice(First, Batch), Cores, Check)
                .takeError())
      return E;
  }
  return Processes.waitForOrphans(LingerSeconds);
}

/// Calls \p Run when all is in place for the commands.
static Expected<Transcript> withPlaces(const Product &Built,
                                       function_ref<Error(Transcript &)> Run) {
  for (const Workload &W : Built.Runs.Training)
    if (Error E = makeDirectory(W.Command.Directory))
      return E;
  Transcript Printed;
  Printed.Runs.resize(Built.Runs.Training.size());
  StandIns Places;
  if (Error E = Places.add(Built.Targets))
    return E;
  if (Error E = Run(Printed))
    return E;
  return Printed;
}

Expected<Transcript> pgo::runTraining(const Product &Built, StringRef Samples,
                                      RunPrefix Prefix, double LingerSeconds) {
  auto Run = [&](Transcript &Printed) -> Error {
    if (Error E = Prefix ? makeDirectory(Samples, /*Empty=*/true)
                         : prepareCountsDirectory(Samples))
      return E;
    return runAll(Built, Prefix, /*Announce=*/true, LingerSeconds, Printed);
  };
  return withPlaces(Built, [&](Transcript &Printed) {
    Error E = Run(Printed);
    return joinErrors(std::move(E), gatherCounts(Samples));
  });
}

Product pgo::withTimesOf(const Transcript &Earlier, Product Trained) {
  // A build in parallel may take most of the machine.
  constexpr double Factor = 20, ExtraSeconds = 30;
  for (auto [W, Run] : zip(Trained.Runs.Training, Earlier.Runs))
    W.Command.limitTo(Factor * Run.Seconds + ExtraSeconds);
  return Trained;
}

Expected<Transcript> pgo::rerunTraining(const Product &Built) {
  return withPlaces(Built, [&](Transcript &Printed) {
    return runAll(Built, nullptr, /*Announce=*/false, /*LingerSeconds=*/0,
                  Printed);
  });
}
