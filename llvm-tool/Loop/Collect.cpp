//===- Collect.cpp - From a training build to a profile -------------------===//

#include "Loop/Collect.h"
#include "Driver/Link.h"
#include "Loop/TrainingRuns.h"
#include "ProfileData/Merge.h"
#include "ProfileGen/Conversion.h"
#include "Runtime/CounterFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::pgo;

/// Runs training, and sums its counts and \p Earlier into \p Output.
static Expected<Transcript> runAndSum(const StageBuild &Build,
                                      const Product &Trained,
                                      std::vector<WeightedFile> Earlier,
                                      StringRef Output) {
  std::string Samples = Build.samplesDirectory();
  scope_exit Cleanup(
      [&] { consumeError(makeDirectory(Samples, /*Empty=*/true)); });
  Expected<Transcript> Printed = runTraining(Trained, Samples);
  if (!Printed)
    return Printed;
  std::vector<std::string> Files = listFiles(Samples, COUNTER_FILE_SUFFIX);
  if (Files.empty())
    return makeError(
        Trained.Name +
            ": training wrote no counts: it ran none of the "
            "instrumented code\n  command: " +
            quoteCommand(Trained.Runs.Training.front().Command.Args),
        "name the program as a target, or pass $<TARGET_FILE:" + Trained.Name +
            "> to the script, so that the training build's copy runs");
  for (const std::string &File : Files)
    Earlier.push_back({File});
  if (Error E =
          mergeInstrProfiles(Earlier, Output, InstrMergeOptions::portable()))
    return E;
  return Printed;
}

static Expected<Transcript> record(const Product &Trained, StringRef Samples,
                                   uint64_t Rate) {
  auto Recorder = [&](size_t Index) -> std::vector<std::string> {
    return {toolPath(),
            "record",
            "-q",
            "-F",
            std::to_string(Rate),
            "-o",
            formatv("{0}/run-{1}.data", Samples, Index + 1),
            "--"};
  };
  return runTraining(Trained, Samples, Recorder);
}

std::vector<std::string> pgo::recordingsIn(StringRef Samples) {
  return listFiles(Samples, ".data");
}

static uint64_t recordedBytes(StringRef Samples) {
  uint64_t Total = 0, Size;
  for (const std::string &File : recordingsIn(Samples))
    Total += sys::fs::file_size(File, Size) ? 0 : Size;
  return Total;
}

// How long training takes is not known beforehand. The first rate keeps an
// hour's recording to tens of GB; training that it leaves thin is short, and so
// is cheap to repeat.
Expected<Transcript> pgo::recordTraining(const Product &Trained,
                                         StringRef Samples) {
  constexpr uint64_t FirstRate = 500, TopRate = 20000;
  constexpr uint64_t WantedBytes = 100 << 20;
  Expected<Transcript> Printed = record(Trained, Samples, FirstRate);
  uint64_t Bytes = recordedBytes(Samples);
  if (!Printed || Bytes >= WantedBytes / 2)
    return Printed;
  Trained.announce("training is short: sampling it again, more densely");
  return record(Trained, Samples,
                std::min(TopRate, FirstRate * WantedBytes / (Bytes + 1)));
}

static Expected<Transcript> sample(Mode Method, const StageBuild &Build,
                                   const Product &Trained, StringRef Output) {
  constexpr uint64_t Fewest = 200;
  Expected<Transcript> Printed =
      recordTraining(Trained, Build.samplesDirectory());
  if (!Printed)
    return Printed;
  ConvertOptions Opts;
  for (const std::string &File : Trained.linkedFiles())
    Opts.Binaries.emplace_back().Path = File;
  Opts.Counting.Recordings = recordingsIn(Build.samplesDirectory());
  Opts.Counting.UseStacks = Method == Mode::CSSPGO;
  Opts.Output = (Output + ".new").str();
  FileRemover Remover(Opts.Output);
  Expected<SampleAccount> Account = convertSamples(Opts);
  if (!Account)
    return makeError(Trained.Name + ": training gave no profile: " +
                         toString(Account.takeError()),
                     "train for longer, on a target or $<TARGET_FILE:...>, so "
                     "that the training build's copy runs");
  StringRef Remedy = "train for longer, or use MODE cs, which counts exactly "
                     "(llvm-pgo build: --mode=cs)";
  if (Account->Used < Fewest)
    return makeError(formatv("{0}: training gave only {1} samples",
                             Trained.Name, Account->Used),
                     Remedy);
  Account->print(errs());
  if (!Account->hasEnoughSamples())
    reportWarning(Trained.Name + ": the profile is thin", Remedy);
  if (std::error_code EC = sys::fs::rename(Opts.Output, Output))
    return createFileError(Output, EC);
  return Printed;
}

Error pgo::collectProfile(const Group &G, const StageBuild &First,
                          const Product &Trained, StringRef Output) {
  if (Trained.Runs.Training.empty())
    return makeError(G.Name + ": there is nothing to train on",
                     "give add_pgo_target TRAIN or TRAIN_TESTS (llvm-pgo "
                     "build: a command after --, or --tests)");
  std::string Counts = G.Chosen.Method == Mode::CS
                           ? First.path("counts.profdata")
                           : Output.str();
  Expected<Transcript> Printed =
      isSampling(G.Chosen.Method)
          ? sample(G.Chosen.Method, First, Trained, Output)
          : runAndSum(First, Trained, {}, Counts);
  if (Error E =
          Printed ? Printed->save(G.transcriptFile()) : Printed.takeError())
    return E;
  if (G.Chosen.Method != Mode::CS)
    return Error::success();

  StageBuild Second(G, Stage::CSGenerate);
  Expected<Product> Retrained = Second.build(Counts);
  if (!Retrained)
    return Retrained.takeError();
  Error E =
      runAndSum(Second, withTimesOf(*Printed, *Retrained), {{Counts}}, Output)
          .takeError();
  if (!E || wasInterrupted())
    return E;
  return makeError(toString(std::move(E)),
                   Twine("it passed before it was optimized; ") +
                       NarrowingSwitches);
}
