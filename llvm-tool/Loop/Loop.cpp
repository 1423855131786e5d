//===- Loop.cpp - Bringing a group's profile up to date -------------------===//
//
// Nothing in the outer build says when the training binary is out of date: the
// builder knows. So it is built every time, which mostly does nothing, and
// training is due when what it produced, or an input, has changed.
//
//===----------------------------------------------------------------------===//

#include "Loop/Loop.h"
#include "Loop/CheckedInProfile.h"
#include "Loop/Collect.h"
#include "Loop/Planning.h"
#include "Loop/TrainingInputs.h"
#include "Loop/TuningFile.h"
#include "Report/TrainingSummary.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

static Expected<Stamp> stampTraining(const Group &G, const Product &Trained) {
  Stamp Result(G.path("training.stamp"));
  Result.add(formatTuning(G.Chosen.Method, G.Chosen.Tuned))
      .add(nameOf(G.Wanted.LTO))
      .add(nameOf(G.Wanted.Passes))
      .addStatus(toolPath());
  Result.addStatus(G.trainedProfile());
  if (Error E = addTrainingInputs(Result, G, Trained))
    return E;
  return Result;
}

static Error summarize(const Group &G, const Product &Trained) {
  Expected<ProfileDigest> Digest = digestProfile(G.trainedProfile());
  if (!Digest)
    return Digest.takeError();
  TrainingSummary Summary;
  Summary.Runs = Trained.Runs.Training.size();
  Summary.Targets = Trained.Targets.size();
  Summary.Sources = StringSet<>(from_range, Trained.Objects).size();
  Summary.Profile = G.profile();
  G.announce(describeTraining(Summary, *Digest));
  return Error::success();
}

static Error train(const Group &G, bool Force, StringRef Found) {
  StageBuild First(G, Stage::Generate);
  Expected<Product> Trained = First.build();
  if (!Trained)
    return Trained.takeError();
  Expected<Stamp> Before = stampTraining(G, *Trained);
  if (!Before)
    return Before.takeError();
  if (!Force && Before->isCurrent())
    return Error::success();
  if (std::string Option = optionLeavingAllAlone(*Trained); !Option.empty()) {
    G.announce("left alone, as it is compiled with " + Option);
    std::ignore = sys::fs::remove(G.transcriptFile());
    return Before->save();
  }

  if (Error E = Found.empty()
                    ? collectProfile(G, First, *Trained, G.trainedProfile())
                    : copyProgram(Found, G.trainedProfile()))
    return E;
  if (!G.Wanted.CheckedInProfile.empty())
    if (Error E = checkIn(G, G.trainedProfile()))
      return E;
  Expected<Stamp> After = stampTraining(G, *Trained);
  if (!After)
    return After.takeError();
  if (Error E = After->save())
    return E;
  return summarize(G, *Trained);
}

Error pgo::publish(const Group &G) {
  if (!G.Wanted.CheckedInProfile.empty()) {
    Stamp Valid(G.path("valid.stamp"));
    Valid.add(nameOf(G.Chosen.Method)).addStatus(toolPath());
    Valid.addStatus(G.Wanted.CheckedInProfile).addStatus(G.tuningFile());
    if (!Valid.isCurrent())
      if (Error E = validateCheckedInProfile(G))
        return E;
    if (Error E = Valid.save())
      return E;
  }
  // Training leaves no profile for a group that is left alone.
  return writePlan(G, G.Directory,
                   sys::fs::exists(G.profile()) ? Stage::Use : Stage::Plain,
                   G.profile());
}

Error pgo::withLock(const Group &G, function_ref<Error()> Work) {
  std::error_code EC;
  raw_fd_ostream LockFile(G.path("lock"), EC);
  Expected<sys::fs::FileLocker> Lock =
      EC ? errorCodeToError(EC) : LockFile.lock();
  if (!Lock)
    return createFileError(G.path("lock"), Lock.takeError());

  return Work();
}

Error pgo::trainIfDue(const Group &G, bool Force, StringRef Found) {
  bool MayBeDue = G.Wanted.CheckedInProfile.empty() &&
                  (G.Wanted.Retrain != Retraining::Off ||
                   !sys::fs::exists(G.trainedProfile()));
  return Force || MayBeDue ? train(G, Force, Found) : Error::success();
}

Error pgo::useTrainingBuild(const Group &G, bool Update,
                            function_ref<Error(const Product &)> Use) {
  return withLock(G, [&]() -> Error {
    StageBuild Build(G, Stage::Generate);
    Expected<Product> Trained = Update ? Build.build() : Build.built();
    if (!Trained)
      return Trained.takeError();
    Expected<Stamp> Before = stampTraining(G, *Trained);
    if (!Before)
      return Before.takeError();
    bool WasCurrent = Before->isCurrent();
    if (Error E = Use(*Trained))
      return E;
    if (!WasCurrent)
      return Error::success();
    Expected<Stamp> After = stampTraining(G, *Trained);
    return After ? After->save() : After.takeError();
  });
}
