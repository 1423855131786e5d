//===- Collect.cpp - From a training build to a profile -------------------===//

#include "Loop/Collect.h"
#include "Driver/Link.h"
#include "Loop/Recordings.h"
#include "Loop/TrainingRuns.h"
#include "ProfileData/Merge.h"
#include "ProfileGen/Conversion.h"
#include "Runtime/CounterFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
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
            "> to the script, so that the training build's copy runs "
            "(llvm-pgo build: run the file that the build writes)");
  for (const std::string &File : Files)
    Earlier.push_back({File});
  if (Error E =
          mergeInstrProfiles(Earlier, Output, InstrMergeOptions::portable()))
    return E;
  return Printed;
}

static Expected<Transcript> sample(Mode Method, const StageBuild &Build,
                                   const Product &Trained, StringRef Output) {
  constexpr uint64_t Fewest = 200;
  Recordings Recorded(Build.path("recordings"));
  Expected<Transcript> Printed = Recorded.record(Trained);
  if (!Printed)
    return Printed;
  ConvertOptions Opts;
  for (const std::string &File : Trained.linkedFiles())
    Opts.Binaries.emplace_back().Path = File;
  Opts.Counting.Recordings = Recorded.files();
  Opts.Counting.UseStacks = Method == Mode::CSSPGO;
  Opts.Output = (Output + ".new").str();
  FileRemover Remover(Opts.Output);
  Expected<SampleAccount> Account = convertSamples(Opts);
  if (!Account)
    return makeError(Trained.Name + ": training gave no profile: " +
                         toString(Account.takeError()),
                     "train for longer, on a target or $<TARGET_FILE:...>, so "
                     "that the training build's copy runs (llvm-pgo build: on "
                     "the file that the build writes)");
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
