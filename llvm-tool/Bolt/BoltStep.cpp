//===- BoltStep.cpp - The BOLT keyword: link, train again, rewrite --------===//

#include "Bolt/BoltStep.h"
#include "Binary/BinaryFile.h"
#include "Bolt/Bolt.h"
#include "Driver/Link.h"
#include "Loop/Collect.h"
#include "Loop/Loop.h"
#include "Loop/TrainingInputs.h"
#include "Loop/TrainingRuns.h"
#include "ProfileGen/BoltProfile.h"
#include "Record/Sources.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "Support/ScratchDirectory.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <atomic>
#include <thread>

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// Gives each file that appears at a path a name of its own. BOLT's periodic
/// writers all open one path, but keep writing to a file that has been renamed.
class FileCatcher {
public:
  explicit FileCatcher(const std::string &Path)
      : Thread([this, Path] {
          for (unsigned Caught = 0; !Done;)
            if (sys::fs::rename(Path, Path + "." + Twine(Caught) + ".fdata"))
              std::this_thread::sleep_for(std::chrono::microseconds(200));
            else
              ++Caught;
        }) {}
  ~FileCatcher() {
    Done = true;
    Thread.join();
  }

private:
  std::atomic<bool> Done = false;
  std::thread Thread;
};

class BoltStep {
public:
  BoltStep(const Group &G, const Product &Trained, StringRef Target,
           const BinaryFile &Linked)
      : Trained(Trained), Target(Target), Linked(Linked),
        Tool(G.Wanted.BoltProgram) {}

  /// Returns the file to ship.
  Expected<std::string> run();

private:
  using MaybeProfile = std::optional<BoltProfileFile>;

  std::string path(StringRef Name) const {
    return pathIn(sys::path::parent_path(Linked.path()), Name);
  }
  void announce(const Twine &Message) const {
    reportProgress(Target + ": " + Message);
  }

  Product trainingOf(StringRef File) const;
  bool isStatic() const {
    return Trained.findTarget(Target)->Kind == Artifact::Executable &&
           !Linked.findSection(".interp");
  }
  bool canSample() const;
  Expected<MaybeProfile> profile() const;
  Expected<MaybeProfile> count(bool Periodic) const;

  const Product &Trained;
  StringRef Target;
  const BinaryFile &Linked;
  Bolt Tool;
};
} // namespace

/// The training build, with \p File to stand in for the target.
Product BoltStep::trainingOf(StringRef File) const {
  Product Result = Trained;
  for (Artifact &Twin : Result.Targets) {
    if (Twin.Name != Target)
      continue;
    if (Twin.Places.empty())
      Twin.Places = {Twin.File};
    Twin.File = File;
  }
  return Result;
}

bool BoltStep::canSample() const {
  if (!whyUnavailable(SampleSource::Hardware))
    return true;
  return !whyUnavailable(SampleSource::Bursts) && !isStatic() &&
         none_of(Trained.Runs.Training, [](const Workload &W) {
           return whyNoBurstsIn(W.Command.Args.front());
         });
}

Expected<BoltStep::MaybeProfile> BoltStep::count(bool Periodic) const {
  announce("training a copy that BOLT has instrumented");
  std::string Copy = path("instrumented"), Counts = path("samples");
  std::string CountsFile = pathIn(Counts, "counts");
  if (Error E = Tool.instrument(Linked, Copy, CountsFile, Periodic, isStatic()))
    return E;
  Product Training = trainingOf(Copy);
  std::optional<FileCatcher> Catcher;
  if (Periodic) {
    Catcher.emplace(CountsFile);
    // Nothing that training starts outlives it, so wait for the last counts.
    Workload &Wait = Training.Runs.Training.emplace_back();
    Wait.Command.Args = {"sleep", "2"};
    Wait.Command.Directory = Counts;
  }
  Training.Runs.InParallel = false;
  auto InOrder = [](size_t) { return std::vector<std::string>(); };
  if (Error E = runTraining(Training, Counts, InOrder).takeError())
    return E;
  BoltProfileFile Profile = {path("profile.fdata")};
  Expected<bool> Counted = Bolt::mergeCounts(Counts, Profile.Path);
  if (!Counted)
    return Counted.takeError();
  return *Counted ? MaybeProfile(Profile) : std::nullopt;
}

/// Gives nothing if training spends no time in the file.
Expected<BoltStep::MaybeProfile> BoltStep::profile() const {
  // About a twentieth of a second, sampled as densely as can be.
  constexpr uint64_t FewestSamples = 5000;
  if (canSample()) {
    announce("sampling the linked file, for BOLT");
    CountOptions Counting;
    if (Error E = recordTraining(trainingOf(Linked.path()), path("samples"))
                      .takeError())
      return E;
    Counting.Recordings = recordingsIn(path("samples"));
    BoltProfileFile Profile = {path("profile.txt"), /*IsPreAggregated=*/true};
    Expected<SampleAccount> Account =
        convertForBolt({Linked.path().str()}, Counting, Profile.Path);
    if (!Account)
      return Account.takeError();
    if (Account->total() - Account->Lost.total() >= FewestSamples)
      return Account->Unsampled.empty() ? MaybeProfile(Profile) : std::nullopt;
  }

  if (!isStatic() && none_of(Trained.Runs.Training,
                             [](const Workload &W) { return W.StopAfter; })) {
    Expected<MaybeProfile> AtExit = count(/*Periodic=*/false);
    if (!AtExit || *AtExit)
      return AtExit;
  }
  return count(/*Periodic=*/true);
}

Expected<std::string> BoltStep::run() {
  Expected<MaybeProfile> Profile = profile();
  if (!Profile)
    return Profile.takeError();
  if (!*Profile) {
    announce("training spends no time in this file: BOLT leaves it as linked");
    return Linked.path().str();
  }

  announce("rewriting with BOLT");
  std::string Rewritten = path("rewritten");
  Expected<std::string> Change = Tool.optimize(Linked, **Profile, Rewritten);
  if (!Change)
    return Change.takeError();
  // BOLT has to guess where data points into code, and can be wrong.
  announce("checking that the rewritten file passes training");
  if (Error E = rerunTraining(trainingOf(Rewritten)).takeError())
    return joinErrors(std::move(E),
                      makeError(Target + ": it passed training before BOLT "
                                         "rewrote it, and does not now",
                                Bolt::GiveUp));
  announce("BOLT has laid it out" +
           (Change->empty() ? "" : "; taken branches " + *Change));
  return Rewritten;
}

static Expected<Stamp> stampInputs(const Group &G, const Product &Trained) {
  Stamp Result(G.path("bolt.stamp"));
  Result.addStatus(toolPath()).addStatus(G.Wanted.BoltProgram);
  if (Error E = addTrainingInputs(Result, G, Trained))
    return E;
  return Result;
}

Error pgo::acceptBoltInputs(const Group &G, const Product &Trained) {
  Expected<Stamp> Inputs = stampInputs(G, Trained);
  return Inputs ? Inputs->save() : Inputs.takeError();
}

Error pgo::watchBoltInputs(const Group &G) {
  return useTrainingBuild(
      G, /*Update=*/true, [&](const Product &Trained) -> Error {
        Expected<Stamp> Inputs = stampInputs(G, Trained);
        if (!Inputs)
          return Inputs.takeError();
        // Each link depends on this empty file.
        std::string Trigger = G.path("bolt.inputs");
        if (Inputs->isCurrent() && sys::fs::exists(Trigger))
          return Error::success();
        if (Error E = writeFile(Trigger,
                                [](raw_ostream &) { return Error::success(); }))
          return E;
        return Inputs->save();
      });
}

Error pgo::rewriteWithBolt(const Group &G, const Artifact &Shipped,
                           StringRef Linked) {
  StringRef Target = Shipped.Name;
  // Several copies of the file, and recordings, are large and not needed again.
  ScratchDirectory Scratch(G.path("bolt-" + Target));
  std::string Copy = Scratch.path("linked");
  if (Error E = Scratch.create())
    return E;
  if (Error E = copyProgram(Linked, Copy))
    return E;
  auto File = BinaryFile::open(Copy);
  if (!File)
    return File.takeError();
  if (Error E = Bolt::check(**File, Shipped.File))
    return E;
  return useTrainingBuild(
      G, /*Update=*/false, [&](const Product &Trained) -> Error {
        if (!Trained.findTarget(Target))
          return makeError(Target + ": it is not in the training build",
                           "check that TRAIN_CACHE does not turn it off");
        Expected<std::string> Result =
            BoltStep(G, Trained, Target, **File).run();
        if (!Result)
          return Result.takeError();
        if (Error E = copyProgram(*Result, Shipped.File))
          return E;
        return acceptBoltInputs(G, Trained);
      });
}

Expected<bool> pgo::linkWithBolt(const Group &G, const Plan &P,
                                 const Artifact &Shipped,
                                 BuildCommand Command) {
  StringRef Target = Shipped.Name;
  ScratchDirectory Scratch(G.path("bolt-" + Target + ".link"));
  if (Error E = Scratch.create())
    return E;
  const std::string &File = Shipped.File;
  std::string Linked = Scratch.path("linked");
  {
    SetAside Earlier(File);
    append_range(Command.Args, boltLinkFlags());
    Expected<bool> Succeeded = link(P, Target, Command);
    if (!Succeeded || !*Succeeded)
      return Succeeded;
    if (Error E = copyProgram(File, Linked))
      return E;
  }
  if (Error E = rewriteWithBolt(G, Shipped, Linked))
    return E;
  return true;
}
