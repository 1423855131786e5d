//===- Verify.cpp - Running the training on the finished program ----------===//
//
// One run is enough where all is as it was in training. After a difference, a
// control that is not optimized runs in the same way, to show whether the
// difference is the optimized program's doing.
//
//===----------------------------------------------------------------------===//

#include "Loop/Verify.h"
#include "Driver/Link.h"
#include "Driver/TrainingLink.h"
#include "Loop/Builder.h"
#include "Loop/StageBuild.h"
#include "Loop/StandIns.h"
#include "Loop/TrainingRuns.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

/// For files of the training build, what is to run in their places.
using Cast = std::map<std::string, std::string>;

/// A group with no link of its own is in the programs that train it.
static Cast castOf(const Product &Build, const Product &Training) {
  Cast Result;
  for (const Artifact &T : Build.Targets)
    if (const Artifact *Role = Training.findTarget(T.Name))
      if (T.isLinked() && sys::fs::exists(T.File))
        Result[Role->File] = T.File;
  if (Result.empty())
    for (const std::string &File : Build.Runs.Programs)
      for (const std::string &Role : Training.Runs.Programs)
        if (sys::path::filename(File) == sys::path::filename(Role) &&
            File != Role && sys::fs::can_execute(File))
          Result[Role] = File;
  return Result;
}

static Expected<Transcript> runWith(const Cast &Files,
                                    const Product &Training) {
  StandIns Places;
  for (const auto &[Role, File] : Files)
    if (File != Role)
      if (Error E = Places.add(File, Role))
        return E;
  return rerunTraining(Training);
}

/// The training build, without what the project did to it after the link, as
/// the finished program has not had that yet. Where TRAIN_CACHE has made it
/// another program, the plain build serves.
static Expected<Cast> controlFor(const Group &G, Cast Files,
                                 const Product &Training) {
  if (G.Builds->trainsAnotherProgram()) {
    Expected<Product> Plain = StageBuild(G, Stage::Plain).build();
    if (!Plain)
      return Plain.takeError();
    return castOf(*Plain, Training);
  }
  for (auto &[Role, File] : Files)
    File = unstripped(Training.Directory, Role);
  return Files;
}

static Error makeDifferenceError(const Group &G, const Twine &How) {
  return makeError(G.Name + ": the optimized program " + How,
                   "the cause may be undefined behaviour in the project, which "
                   "a sanitizer would show; " +
                       Twine(NarrowingSwitches) +
                       ". If the difference is right, configure with "
                       "-DLLVM_PGO_VERIFY=OFF");
}

Error pgo::verifyAgainstTraining(const Group &G, const Product &Finished,
                                 const Product &Training) {
  Cast Files = castOf(Finished, Training);
  if (Files.empty()) {
    G.announce("this build has no program to verify the library with");
    return Error::success();
  }
  Expected<Transcript> Wanted = Transcript::read(G.transcriptFile());
  if (!Wanted)
    return Wanted.takeError();
  Product Limited = withTimesOf(*Wanted, Training);
  Expected<Transcript> Got = runWith(Files, Limited);
  if (Got ? Got->Runs == Wanted->Runs : wasInterrupted())
    return Got.takeError();
  std::string Failure = Got ? "" : toString(Got.takeError());

  Expected<Cast> Control = controlFor(G, Files, Training);
  if (!Control)
    return Control.takeError();
  Expected<Transcript> Again = runWith(*Control, Training);
  if (Again && G.Builds->trainsAnotherProgram()) {
    *Wanted = std::move(*Again);
    Again = runWith(*Control, Training);
  }
  if (!Again) {
    if (wasInterrupted())
      return Again.takeError();
    reportWarning(G.Name +
                      " is not verified, as its training cannot be "
                      "repeated on what is linked:\n" +
                      toString(Again.takeError()),
                  "-DLLVM_PGO_VERIFY=OFF saves these runs");
    return Error::success();
  }

  // What the control and training agree on by chance, as the order of threads'
  // lines, the optimized program is given two chances to agree on.
  for (bool IsLastChance : {false, true}) {
    if (!Failure.empty())
      return makeDifferenceError(
          G, "fails the training that it passed before:\n" + Failure);
    for (auto [Command, Expected, Repeated, Seen] :
         zip(Training.Runs.Training, Wanted->Runs, Again->Runs, Got->Runs)) {
      if (Expected != Repeated || Expected == Seen)
        Expected = Seen = Repeated = RunOutput();
      else if (IsLastChance)
        return makeDifferenceError(
            G, "(+) prints something else than in training (-)\n"
               "  command: " +
                   quoteCommand(Command.Command.Args) + "\n" +
                   Expected.describeDifference(Seen));
    }
    if (Got->Runs == Wanted->Runs)
      break;
    Got = runWith(Files, Limited);
    if (!Got)
      Failure = toString(Got.takeError());
  }
  return Error::success();
}
