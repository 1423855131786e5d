//===- Loop.cpp - Bringing a group's profile up to date -------------------===//
//
// Nothing in the outer build says when the training binary is out of date: the
// nested build knows. So it is built every time, which mostly does nothing, and
// training is due when what it produced, or an input, has changed.
//
//===----------------------------------------------------------------------===//

#include "Pipeline/Loop.h"
#include "Pipeline/CheckedInProfile.h"
#include "Pipeline/Collect.h"
#include "Pipeline/Planning.h"
#include "Pipeline/Search.h"
#include "Pipeline/TrainingInputs.h"
#include "Pipeline/TuningFile.h"
#include "Report/TrainingSummary.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Resources.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

std::string pgo::trainedProfileOf(const Manifest &M) {
  return M.path(M.Name + "." + nameOf(M.Method) +
                (isSampling(M.Method) ? ".prof" : ".profdata"));
}

std::string pgo::profileOf(const Manifest &M) {
  return M.CheckedInProfile.empty() ? trainedProfileOf(M) : M.CheckedInProfile;
}

static Expected<Stamp> stampTraining(const Manifest &M,
                                     const Manifest &Nested) {
  Stamp Result(M.path("training.stamp"));
  Result.add(formatTuning(M.Method, M.Tuned))
      .add(nameOf(M.LTO))
      .add(nameOf(M.Passes))
      .addStatus(toolPath());
  Result.addStatus(trainedProfileOf(M));
  if (Error E = addTrainingInputs(Result, M, Nested))
    return E;
  return Result;
}

static Error summarize(const Manifest &M, const Manifest &Nested) {
  Expected<ProfileDigest> Digest = digestProfile(trainedProfileOf(M));
  if (!Digest)
    return Digest.takeError();
  TrainingSummary Summary;
  Summary.Runs = Nested.Training.size();
  Summary.Targets = Nested.Targets.size();
  Summary.Sources = StringSet<>(from_range, Nested.Objects).size();
  Summary.Profile = profileOf(M);
  M.announce(describeTraining(Summary, *Digest));
  return Error::success();
}

/// \p Found is the profile, if a search has just trained it.
static Error train(const Manifest &M, bool Force, StringRef Found = "") {
  NestedBuild First(M, Stage::Generate);
  Expected<Manifest> Nested = First.build();
  if (!Nested)
    return Nested.takeError();
  Expected<Stamp> Before = stampTraining(M, *Nested);
  if (!Before)
    return Before.takeError();
  if (!Force && Before->isCurrent())
    return Error::success();
  if (std::string Option = optionLeavingAllAlone(*Nested); !Option.empty()) {
    M.announce("left alone, as it is compiled with " + Option);
    std::ignore = sys::fs::remove(M.transcriptFile());
    return Before->save();
  }

  if (Error E = Found.empty()
                    ? collectProfile(M, First, *Nested, trainedProfileOf(M))
                    : copyProgram(Found, trainedProfileOf(M)))
    return E;
  if (!M.CheckedInProfile.empty())
    if (Error E = checkIn(M, trainedProfileOf(M)))
      return E;
  Expected<Stamp> After = stampTraining(M, *Nested);
  if (!After)
    return After.takeError();
  if (Error E = After->save())
    return E;
  return summarize(M, *Nested);
}

static Error publish(const Manifest &M) {
  if (!M.CheckedInProfile.empty()) {
    Stamp Valid(M.path("valid.stamp"));
    Valid.add(nameOf(M.Method)).addStatus(toolPath());
    Valid.addStatus(M.CheckedInProfile).addStatus(M.tuningFile());
    if (!Valid.isCurrent())
      if (Error E = validateCheckedInProfile(M))
        return E;
    if (Error E = Valid.save())
      return E;
  }
  // Training leaves no profile for a group that is left alone.
  return writePlan(M, M.Directory,
                   sys::fs::exists(profileOf(M)) ? Stage::Use : Stage::Plain,
                   profileOf(M));
}

/// A parallel build may ask for <target> and <target>-pgo-train at once, or
/// link two targets that have BOLT.
static Error withLock(const Manifest &M, function_ref<Error()> Work) {
  std::error_code EC;
  raw_fd_ostream LockFile(M.path("lock"), EC);
  Expected<sys::fs::FileLocker> Lock =
      EC ? errorCodeToError(EC) : LockFile.lock();
  if (!Lock)
    return createFileError(M.path("lock"), Lock.takeError());

  return Work();
}

static Error trainIfDue(Manifest &M, Forced Wanted) {
  bool Force = Wanted != Forced::Nothing;
  if (!Force && !M.CheckedInProfile.empty())
    return Error::success();
  if (M.Tunes && (Wanted == Forced::Search || isSearchDue(M))) {
    Expected<std::string> Found = search(M);
    return Found ? train(M, /*Force=*/true, *Found) : Found.takeError();
  }
  if (Force || M.Retrain || !sys::fs::exists(trainedProfileOf(M)))
    return train(M, Force);
  return Error::success();
}

Error pgo::updateProfile(Manifest &M, Forced Wanted) {
  return withLock(M, [&]() -> Error {
    // A search may have ended while we waited.
    if (Error E = M.readTuning())
      return E;
    if (Error E = trainIfDue(M, Wanted))
      return E;
    return publish(M);
  });
}

Error pgo::useTrainingBuild(const Manifest &M, bool Update,
                            function_ref<Error(const Manifest &)> Use) {
  return withLock(M, [&]() -> Error {
    NestedBuild Build(M, Stage::Generate);
    Expected<Manifest> Nested =
        Update ? Build.build() : Manifest::read(Build.path("manifest"));
    if (!Nested)
      return Nested.takeError();
    Expected<Stamp> Before = stampTraining(M, *Nested);
    if (!Before)
      return Before.takeError();
    bool WasCurrent = Before->isCurrent();
    if (Error E = Use(*Nested))
      return E;
    if (!WasCurrent)
      return Error::success();
    Expected<Stamp> After = stampTraining(M, *Nested);
    return After ? After->save() : After.takeError();
  });
}
