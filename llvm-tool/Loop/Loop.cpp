//===- Loop.cpp - Bringing a group's profile up to date -------------------===//
//
// Only the builder knows when the training binary is out of date. So it is
// built, and training is due when what that produced, or an input, has changed.
//
// Retraining::Auto first tries to do without that build. It keeps the profile
// while the settings and the training's data are the same, and the profile
// still fits the source.
//
//===----------------------------------------------------------------------===//

#include "Loop/Loop.h"
#include "Loop/Builder.h"
#include "Loop/CheckedInProfile.h"
#include "Loop/Collect.h"
#include "Loop/Planning.h"
#include "Loop/ProfileFit.h"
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

// These files are in the group's directory.
/// The notes of the objects that the profile was trained on.
static constexpr StringLiteral TrainedNotes = "trained.notes";
/// It exists if training reads data that the training build makes.
static constexpr StringLiteral BuiltDataSign = "reads-built-data";
/// It exists if the latest update has built the training build.
static constexpr StringLiteral CurrentBuildSign = "training-build-is-current";

static Error setSign(const Group &G, StringRef Sign, bool IsSet) {
  if (IsSet)
    return writeFileIfChanged(G.path(Sign), "");
  std::ignore = sys::fs::remove(G.path(Sign));
  return Error::success();
}

static Stamp stampSettings(const Group &G, StringRef Name) {
  return Stamp(G.path(Name))
      .add(formatTuning(G.Chosen.Method, G.Chosen.Tuned))
      .add(nameOf(G.Wanted.LTO))
      .add(nameOf(G.Wanted.Passes))
      .addStatus(toolPath())
      .addStatus(G.trainedProfile());
}

/// All that the profile depends on.
static Expected<Stamp> stampTraining(const Group &G, const Product &Trained) {
  Stamp Result = stampSettings(G, "training.stamp");
  // An option may make no difference until the code has a profile.
  for (const Notes &File : Notes::readList(trainingNotes(G)))
    Result.add(File.Options);
  if (Error E = addTrainingInputs(Result, G, Trained))
    return E;
  return Result;
}

/// All but the program's code.
static Expected<Stamp> stampData(const Group &G, const Product &Trained) {
  Stamp Result = stampSettings(G, "data.stamp");
  if (Error E =
          addTrainingData(Result.add(G.Builds->description()), G, Trained))
    return E;
  return Result;
}

static Error save(Expected<Stamp> Taken) {
  return Taken ? Taken->save() : Taken.takeError();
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

static Error rememberTraining(const Group &G, const Product &Trained,
                              sys::TimePoint<> Start) {
  Expected<bool> ReadsBuiltData = readsBuiltData(G, Trained, Start);
  if (!ReadsBuiltData)
    return ReadsBuiltData.takeError();
  if (Error E = setSign(G, BuiltDataSign, *ReadsBuiltData))
    return E;
  if (Error E = Notes::saveList(G.path(TrainedNotes),
                                Notes::readList(trainingNotes(G))))
    return E;
  if (Error E = save(stampData(G, Trained)))
    return E;
  return save(stampTraining(G, Trained));
}

static Error train(const Group &G, bool Force, StringRef Found) {
  StageBuild First(G, Stage::Generate);
  Expected<Product> Trained = First.build();
  if (!Trained)
    return Trained.takeError();
  Expected<Stamp> Before = stampTraining(G, *Trained);
  if (!Before)
    return Before.takeError();
  if (Error E = setSign(G, CurrentBuildSign, true))
    return E;
  if (!Force && Before->isCurrent())
    return save(stampData(G, *Trained));
  if (std::string Option = optionLeavingAllAlone(*Trained); !Option.empty()) {
    G.announce("left alone, as it is compiled with " + Option);
    std::ignore = sys::fs::remove(G.transcriptFile());
    return Before->save();
  }

  sys::TimePoint<> Started =
      modificationTime(G.path(CurrentBuildSign)).value_or(LongAgo);
  if (Error E = Found.empty()
                    ? collectProfile(G, First, *Trained, G.trainedProfile())
                    : copyProgram(Found, G.trainedProfile()))
    return E;
  if (!G.Wanted.CheckedInProfile.empty())
    if (Error E = checkIn(G, G.trainedProfile()))
      return E;
  if (Error E = rememberTraining(G, *Trained, Started))
    return E;
  return summarize(G, *Trained);
}

static Expected<bool> mayKeepProfile(const Group &G) {
  StageBuild First(G, Stage::Generate);
  std::optional<Product> Trained = expectedToOptional(First.built());
  if (!Trained || !sys::fs::exists(G.trainedProfile()))
    return false;
  if (sys::fs::exists(G.path(BuiltDataSign)))
    if (Error E = First.build().moveInto(Trained))
      return E;
  // If the last build's commands cannot be listed, a new build's may be.
  std::optional<Stamp> Data = expectedToOptional(stampData(G, *Trained));
  if (!Data || !Data->isCurrent())
    return false;
  if (Error E = publish(G))
    return E;
  return profileStillFits(G, Notes::readList(G.path(TrainedNotes)));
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
  return withFileLock(G.path("lock"), Work);
}

Error pgo::trainIfDue(const Group &G, bool Force, StringRef Found) {
  cantFail(setSign(G, CurrentBuildSign, false));
  if (Force)
    return train(G, Force, Found);
  bool Keeps = !G.Wanted.CheckedInProfile.empty() ||
               (G.Wanted.Retrain == Retraining::Off &&
                sys::fs::exists(G.trainedProfile()));
  if (!Keeps && G.Wanted.Retrain == Retraining::Auto)
    if (Error E = mayKeepProfile(G).moveInto(Keeps))
      return E;
  return Keeps ? Error::success() : train(G, Force, Found);
}

bool pgo::isTrainingBuildCurrent(const Group &G) {
  return sys::fs::exists(G.path(CurrentBuildSign));
}

Error pgo::useTrainingBuild(const Group &G, bool Update,
                            function_ref<Error(const Product &)> Use) {
  return withLock(G, [&]() -> Error {
    StageBuild Build(G, Stage::Generate);
    Expected<Product> Trained = Update ? Build.build() : Build.built();
    if (!Trained)
      return Trained.takeError();
    SmallVector<decltype(&stampData), 2> Current;
    for (auto *Take : {stampData, stampTraining}) {
      Expected<Stamp> Before = Take(G, *Trained);
      if (!Before)
        return Before.takeError();
      if (Before->isCurrent())
        Current.push_back(Take);
    }
    // Even runs that fail may have written their outputs.
    Error E = Use(*Trained);
    for (auto *Take : Current)
      E = joinErrors(std::move(E), save(Take(G, *Trained)));
    return E;
  });
}
