//===- BoltStep.cpp - The BOLT step: link, train again, rewrite -----------===//

#include "Bolt/BoltStep.h"
#include "Binary/BinaryFile.h"
#include "Bolt/Bolt.h"
#include "Driver/Link.h"
#include "Loop/Loop.h"
#include "Loop/Recordings.h"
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
/// Gives each file that appears at a path a name of its own. Writers that
/// all open one path keep writing to a file that has been renamed.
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
  Expected<std::string> SharedFile =
      Tool.instrument(Linked, Copy, Counts, Periodic, isStatic());
  if (!SharedFile)
    return SharedFile.takeError();
  Product Training = trainingOf(Copy);
  std::optional<FileCatcher> Catcher;
  if (!SharedFile->empty()) {
    Catcher.emplace(*SharedFile);
    Training.Runs.InParallel = false;
  }
  // A writer takes up to a second to see that its program has ended, and one
  // whose program stays must have written since the last command.
  double Linger = Periodic ? 3 : 0;
  auto NoPrefix = [](size_t) { return std::vector<std::string>(); };
  if (Error E = runTraining(Training, Counts, NoPrefix, Linger).takeError())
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
    Recordings Recorded(path("recordings"));
    if (Error E = Recorded.record(trainingOf(Linked.path())).takeError())
      return E;
    Counting.Recordings = Recorded.files();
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

/// A copy would lie half written beside \p To for a while, so that is made only
/// across file systems.
static Error moveProgram(StringRef From, StringRef To) {
  if (!sys::fs::is_symlink_file(To) && !sys::fs::rename(From, To))
    return Error::success();
  return copyProgram(From, To);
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
                           "check that TRAIN_CACHE does not turn it off "
                           "(llvm-pgo build: check --target)");
        Expected<std::string> Result =
            BoltStep(G, Trained, Target, **File).run();
        if (!Result)
          return Result.takeError();
        if (Error E = moveProgram(*Result, Shipped.File))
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
  // The file appears only when it is finished, whenever we may be killed. The
  // linker takes a version's name from the last part of the path.
  std::string Linked = Scratch.path(sys::path::filename(Shipped.File));
  append_range(Command.Args, boltLinkFlags());
  // The compiler puts the debug information that LTO splits off beside what it
  // takes for the output, and that has to stay.
  if (any_of(Command.Args,
             [](StringRef Arg) { return Arg.starts_with("-gsplit-dwarf"); }))
    append_values(Command.Args, "-Xlinker", "-o", "-Xlinker", Linked);
  else
    Command = Command.withValue("-o", Linked);
  Expected<bool> Succeeded = link(P, Target, Command);
  if (!Succeeded || !*Succeeded)
    return Succeeded;
  if (Error E = rewriteWithBolt(G, Shipped, Linked))
    return E;
  return true;
}
