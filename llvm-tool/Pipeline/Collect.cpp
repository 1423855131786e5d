//===- Collect.cpp - From a training build to a profile -------------------===//

#include "Pipeline/Collect.h"
#include "Pipeline/TrainingRuns.h"
#include "Profile/Conversion.h"
#include "Profile/Merge.h"
#include "Runtime/CounterFile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::pgo;

InstrMergeOptions pgo::portableFormat() {
  InstrMergeOptions Opts;
  Opts.PreviousVersion = true;
  return Opts;
}

Error pgo::prepareForCompiler(Mode Method, StringRef Profile,
                              StringRef Output) {
  std::string Scratch = (Output + ".new").str();
  FileRemover Remover(Scratch);
  StringRef Source = Profile;
  if (!isSampling(Method)) {
    // Clang takes a function whose counts are all zero to be cold, and
    // optimizes it for size. With no record, it is built as it was before.
    InstrMergeOptions Opts = portableFormat();
    Opts.Sparse = true;
    if (Error E =
            mergeInstrProfiles(WeightedFile{Profile.str()}, Scratch, Opts))
      return E;
    Source = Scratch;
  }
  auto Bytes = readFile(Source);
  if (!Bytes)
    return Bytes.takeError();
  return writeFileIfChanged(Output, (*Bytes)->getBuffer());
}

/// Runs training, and sums its counts and \p Earlier into \p Output.
static Error runAndSum(const NestedBuild &Build, const Manifest &Trained,
                       std::vector<WeightedFile> Earlier, StringRef Output) {
  std::string Samples = Build.samplesDirectory();
  scope_exit Cleanup(
      [&] { consumeError(makeDirectory(Samples, /*Empty=*/true)); });
  if (Error E = runTraining(Trained, Samples))
    return E;
  std::vector<std::string> Files = listFiles(Samples, COUNTER_FILE_SUFFIX);
  if (Files.empty())
    return makeError(
        Trained.Name +
            ": training wrote no counts: it ran none of the "
            "instrumented code\n  command: " +
            quoteCommand(Trained.Training.front().Command.Args),
        "name the program as a target, or pass $<TARGET_FILE:" + Trained.Name +
            "> to the script, so that the training build's copy runs");
  for (const std::string &File : Files)
    Earlier.push_back({File});
  return mergeInstrProfiles(Earlier, Output, portableFormat());
}

static Error record(const Manifest &Trained, StringRef Samples, uint64_t Rate) {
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
Error pgo::recordTraining(const Manifest &Trained, StringRef Samples) {
  constexpr uint64_t FirstRate = 500, TopRate = 20000;
  constexpr uint64_t WantedBytes = 100 << 20;
  if (Error E = record(Trained, Samples, FirstRate))
    return E;
  if (uint64_t Bytes = recordedBytes(Samples); Bytes < WantedBytes / 2) {
    Trained.announce("training is short: sampling it again, more densely");
    if (Error E =
            record(Trained, Samples,
                   std::min(TopRate, FirstRate * WantedBytes / (Bytes + 1))))
      return E;
  }
  return Error::success();
}

static Error sample(Mode Method, const NestedBuild &Build,
                    const Manifest &Trained, StringRef Output) {
  constexpr uint64_t Fewest = 200;
  if (Error E = recordTraining(Trained, Build.samplesDirectory()))
    return E;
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
  StringRef Remedy = "train for longer, or use MODE cs, which counts exactly";
  if (Account->Used < Fewest)
    return makeError(formatv("{0}: training gave only {1} samples",
                             Trained.Name, Account->Used),
                     Remedy);
  Account->print(errs());
  if (!Account->hasEnoughSamples())
    reportWarning(Trained.Name + ": the profile is thin", Remedy);
  return errorCodeToError(sys::fs::rename(Opts.Output, Output));
}

Error pgo::collectProfile(const Manifest &Outer, const NestedBuild &First,
                          const Manifest &Trained, StringRef Output) {
  if (Trained.Training.empty())
    return makeError(Outer.Name + ": there is nothing to train on",
                     "give add_pgo_target TRAIN or TRAIN_TESTS");
  if (isSampling(Outer.Method))
    return sample(Outer.Method, First, Trained, Output);
  if (Outer.Method == Mode::Instr)
    return runAndSum(First, Trained, {}, Output);

  std::string Counts = First.path("counts.profdata");
  std::string Guide = First.path("compiler.profdata");
  if (Error E = runAndSum(First, Trained, {}, Counts))
    return E;
  if (Error E = prepareForCompiler(Outer.Method, Counts, Guide))
    return E;
  Expected<FlagOptions> Flags = flagOptionsFor(Outer, Stage::CSGenerate, Guide);
  if (!Flags)
    return Flags.takeError();
  NestedBuild Second(Outer, *Flags);
  Expected<Manifest> Retrained = Second.build();
  if (!Retrained)
    return Retrained.takeError();
  return runAndSum(Second, *Retrained, {{Counts}}, Output);
}
