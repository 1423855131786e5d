//===- Recorder.cpp - Runs a program and samples it -----------------------===//

#include "Record/Recorder.h"
#include "Record/BurstReceiver.h"
#include "Record/HardwareRecorder.h"
#include "Record/Program.h"
#include "Record/TimerSampler.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Threading.h"

using namespace llvm;
using namespace llvm::pgo;
using sampler::Obstacle;

static constexpr uint64_t Second = 1000000000;

static Expected<std::string> findExecutable(StringRef Name) {
  ErrorOr<std::string> Path =
      Name.empty() ? ErrorOr<std::string>("") : sys::findProgramByName(Name);
  if (!Path || !sys::fs::exists(*Path))
    return makeFileError(Name, "no such program");
  if (!sys::fs::can_execute(*Path))
    return makeFileError(Name, "it is not executable");
  return *Path;
}

static Expected<SampleSource> chooseSource(const RecordOptions &Options,
                                           StringRef Executable) {
  SmallVector<std::string, 3> Reasons;
  for (SampleSource Source : AllSampleSources) {
    if (Options.Source.value_or(Source) != Source)
      continue;
    std::optional<std::string> Reason = whyUnavailable(Source);
    if (!Reason && Source == SampleSource::Bursts)
      Reason = whyNoBurstsIn(Executable);
    if (Source == SampleSource::Timer && Options.NeedsBranches)
      Reason = "-b asks for branches";
    if (!Reason) {
      if (Source == SampleSource::Timer && !Reasons.empty())
        reportWarning(Executable + ": the samples will have no branches",
                      Reasons.back());
      return Source;
    }
    Reasons.push_back(("no " + describe(Source) + ": " + *Reason).str());
  }
  return makeFileError(Executable, join(Reasons, "; "),
                       Options.Source
                           ? "without --source, the best source that "
                             "works is chosen"
                           : "'llvm-pgo doctor' says what this machine can do");
}

static Expected<int> recordWithPerf(const RecordOptions &Options,
                                    StringRef Executable) {
  Program Child;
  HardwareRecorder Perf;
  if (Error E = Child.prepare(Executable, Options.Command, {}))
    return E;
  if (Error E = Perf.attach(Child.pid(), Options.Frequency, Options.Output))
    return E;
  if (Error E = Child.start())
    return E;
  std::optional<int> Status;
  while (!Status)
    Status = Child.wait(std::chrono::hours(1));
  if (Error E = Perf.finish())
    reportWarning(Options.Output + ": " + toString(std::move(E)));
  else if (!Options.Quiet)
    reportNote(Options.Output + ": recorded with " +
               describe(SampleSource::Hardware));
  return *Status;
}

namespace {
struct Explanation {
  /// Goes on from "processes that".
  StringRef Cause;
  StringRef Remedy;
};
} // namespace

static Explanation explain(Obstacle Cause) {
  switch (Cause) {
  case Obstacle::NoSampler:
    return {"ran without the sampler", ""};
  case Obstacle::MemoryLimit:
    return {"had a limit on memory ('ulimit -v' or 'ulimit -d')",
            "lift the limit, which the sampler's memory would count against"};
  case Obstacle::LockedMemory:
    return {"locked all their memory",
            "have the program leave out its call of mlockall"};
  case Obstacle::Sandbox:
    return {"installed a seccomp filter", "turn the program's sandbox off"};
  case Obstacle::RawFaultHandler:
    return {"installed a fault handler by a raw system call",
            "have the program install it with sigaction"};
  case Obstacle::RawThread:
    return {"ran threads or children that pthread_create or fork did not make",
            ""};
  }
  llvm_unreachable("unknown obstacle");
}

namespace {
/// A recording that we write ourselves: of bursts, of timer samples, or of
/// bursts with timer samples for the programs that have none.
class Recording {
public:
  Recording(const RecordOptions &Options, SampleSource Source)
      : Options(Options), Source(Source) {}

  Expected<int> run(StringRef Executable);

private:
  Error start(StringRef Executable);
  std::chrono::microseconds drainInterval() const;
  void drain(bool IsLast);
  void finish();
  void reportWithdrawals() const;

  const RecordOptions &Options;
  SampleSource Source;
  std::optional<BurstReceiver> Bursts;
  Program Child;
  std::optional<TimerSampler> Timer;
  std::unique_ptr<PerfDataWriter> Writer;
  /// The number of processes that the sampler has left, for each cause.
  std::map<Obstacle, unsigned> Withdrawals;
};
} // namespace

Error Recording::start(StringRef Executable) {
  uint64_t Period = Second / Options.Frequency;
  if (Source == SampleSource::Bursts)
    if (Error E = Bursts.emplace().open(Period))
      return E;
  if (Error E = Child.prepare(Executable, Options.Command,
                              Bursts ? Bursts->environment()
                                     : Program::Environment()))
    return E;

  // Beside bursts, most of the timer's samples are thrown away.
  if (Error E = Timer.emplace().attach(
          Child.pid(), Bursts ? std::max(4 * Period, Second / 1000) : Period)) {
    if (!Bursts)
      return E;
    consumeError(std::move(E));
    Timer.reset();
  }
  if (Error E = PerfDataWriter::create(Options.Output, Period, bool(Bursts))
                    .moveInto(Writer))
    return E;
  if (Error E = Child.start())
    return E;
  // The program is running: nothing may end this process before it.
  if (Error E = Writer->publish())
    reportError(std::move(E));
  return Error::success();
}

/// Often enough that every CPU can be sampled without filling the buffers.
std::chrono::microseconds Recording::drainInterval() const {
  uint64_t CPUs = Bursts ? hardware_concurrency().compute_thread_count() : 1;
  return std::chrono::microseconds(std::clamp<uint64_t>(
      100 * uint64_t(1000000) / (CPUs * Options.Frequency), 500, 100000));
}

void Recording::drain(bool IsLast) {
  if (Timer)
    Timer->collect();
  if (Bursts)
    for (const CoverageChange &Change : Bursts->drain(*Writer)) {
      if (Change.Kind == CoverageChange::Withdrawal)
        ++Withdrawals[Change.Cause];
      if (Timer)
        Timer->apply(Change);
    }
  // The loader may take this long to reach the sampler.
  if (Timer)
    Timer->write(*Writer, Bursts && !IsLast ? 2 * Second : 0);
  Writer->flush();
  if (Writer->hasFailed()) {
    if (Bursts)
      Bursts->close();
    Timer.reset();
  }
}

/// This is a warning where samples are missing, or branches were asked for. A
/// filter is one too, since ticks that are under way can still break it.
void Recording::reportWithdrawals() const {
  for (auto [Cause, Count] : Withdrawals) {
    Explanation Why = explain(Cause);
    std::string Message = (Options.Output + ": branch sampling stopped in " +
                           Twine(Count) + " process(es) that " + Why.Cause)
                              .str();
    if (!Timer || Options.NeedsBranches || Cause == Obstacle::Sandbox)
      reportWarning(Message,
                    Why.Remedy + (Timer ? ", or pass --source=timer" : ""));
    else if (!Options.Quiet)
      reportNote(Message);
  }
}

void Recording::finish() {
  if (Bursts)
    Bursts->close();
  drain(/*IsLast=*/true);

  const std::string &Output = Options.Output;
  if (uint64_t Lost =
          (Bursts ? Bursts->numLost() : 0) + (Timer ? Timer->numLost() : 0)) {
    Writer->addLost({0, 0, 0}, Lost);
    reportWarning(Output + ": " + Twine(Lost) +
                      " events were lost, because they came faster than they "
                      "could be written",
                  "lower the rate with -F, or write to a faster disk");
  }
  if (Error E = Writer->finish())
    reportWarning(Output +
                      ": recording stopped early: " + toString(std::move(E)),
                  "the file is valid, and holds what was recorded until then");
  reportWithdrawals();
  if (Options.Quiet)
    return;

  reportNote(Output + ": recorded " + Twine(Writer->numSamples()) +
             " samples with " + describe(Source));
  if (!Bursts)
    return;
  uint64_t Ticks = Bursts->numBursts() + Bursts->numUntraced();
  if (Bursts->numUntraced() * 10 > Ticks)
    reportNote(Twine(Bursts->numUntraced() * 100 / Ticks) +
               "% of the time went to code that cannot be traced, such as "
               "generated code");
  if (Timer)
    for (const auto &[Cause, Programs] : Timer->sampledPrograms())
      reportNote(
          "these " + explain(Cause).Cause +
          ", and have timer samples with no branches: " + join(Programs, ", "));
}

Expected<int> Recording::run(StringRef Executable) {
  if (Error E = start(Executable))
    return E;
  std::chrono::microseconds Interval = drainInterval();
  while (true) {
    if (std::optional<int> Status = Child.wait(Interval)) {
      finish();
      return *Status;
    }
    drain(/*IsLast=*/false);
  }
}

Expected<int> pgo::record(const RecordOptions &Options) {
  Expected<std::string> Executable = findExecutable(Options.Command.front());
  if (!Executable)
    return Executable.takeError();
  Expected<SampleSource> Source = chooseSource(Options, *Executable);
  if (!Source)
    return Source.takeError();
  if (*Source == SampleSource::Hardware)
    return recordWithPerf(Options, *Executable);
  return Recording(Options, *Source).run(*Executable);
}
