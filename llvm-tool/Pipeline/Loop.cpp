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

static std::string trainedProfileOf(const Manifest &M) {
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
  NestedBuild First(M, flagOptionsFor(M, Stage::Generate));
  Expected<Manifest> Nested = First.build();
  if (!Nested)
    return Nested.takeError();
  Expected<Stamp> Before = stampTraining(M, *Nested);
  if (!Before)
    return Before.takeError();
  if (!Force && Before->isCurrent())
    return Error::success();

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

/// The outer build depends on these files, so each changes only if it must.
static Error publish(const Manifest &M) {
  std::string Source = profileOf(M), Profile = M.path("compiler.profile");
  auto StampFiles = [&] {
    Stamp Result(M.path("publish.stamp"));
    Result.add(nameOf(M.Method)).addStatus(toolPath());
    return Result.addStatus(Source).addStatus(Profile).addStatus(
        M.tuningFile());
  };
  if (!StampFiles().isCurrent()) {
    if (!M.CheckedInProfile.empty())
      if (Error E = validateCheckedInProfile(M))
        return E;
    if (Error E = prepareForCompiler(M.Method, Source, Profile))
      return E;
    if (Error E = StampFiles().save())
      return E;
  }
  Expected<FlagOptions> Opts = flagOptionsFor(M, Stage::Use, Profile);
  if (!Opts)
    return Opts.takeError();
  Opts->TraceMatching = !M.CheckedInProfile.empty();
  return writeResponseFiles(M.Directory, flagsFor(*Opts));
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
    NestedBuild Build(M, flagOptionsFor(M, Stage::Generate));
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
