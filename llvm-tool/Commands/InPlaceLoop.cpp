//===- InPlaceLoop.cpp - The loop, on a build in place --------------------===//

#include "Commands/InPlaceLoop.h"
#include "Bolt/BoltStep.h"
#include "Builders/InPlace/Shims.h"
#include "Builders/InPlace/UserBuild.h"
#include "Loop/CheckedInProfile.h"
#include "Loop/Evaluate.h"
#include "Loop/Loop.h"
#include "Loop/Planning.h"
#include "Loop/Scouting.h"
#include "Loop/StandIns.h"
#include "Loop/TrainingInputs.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <fcntl.h>
#include <sys/file.h>

using namespace llvm;
using namespace llvm::pgo;

namespace {
class InPlaceLoop {
public:
  explicit InPlaceLoop(const InPlaceRequest &Request)
      : Request(Request),
        Builds(Request.Commands, Request.Runs, Request.Retraining),
        G(Builds.group()), Own(G, Request.Commands, Builds.tree()) {}

  Error prepare();
  Error writeShippingPlan(bool IsPlain);
  Error run();

private:
  Error build();
  Expected<Stamp> stampFocus();
  Error focus();
  Error updateIfOutdated();
  Error restorePlainBuild();
  Error verify();

  const InPlaceRequest &Request;
  InPlaceBuilder Builds;
  Group &G;
  UserBuild Own;
  bool FocusIsCurrent = false, HasShipped = false;
};
} // namespace

Error InPlaceLoop::prepare() {
  G.Name = sys::path::filename(
      Request.Given.Targets.empty() ? G.SourceDir : Request.Given.Targets[0]);
  G.Compiler = Request.Clang.Command;
  G.CompilerPaths = Request.Clang.Paths;
  G.Wanted = Request.Wanted;
  Settings Given = Request.Given;
  Given.BinaryDir = G.BinaryDir;
  Given.Compilers = G.CompilerPaths;
  Given.HasCheckedInProfile = !G.Wanted.CheckedInProfile.empty();
  Given.HasBolt = !G.Wanted.BoltProgram.empty();
  if (Error E = makeDirectory(G.Directory))
    return E;
  if (Error E = writeFileIfChanged(G.path(".gitignore"), "*\n"))
    return E;
  if (Error E = Given.save(G.Directory))
    return E;
  if (Error E = writeShims(G.Directory, G.CompilerPaths))
    return E;
  G.HasLinkerScript = Builds.tree().hasLinkerScript();
  return G.choose();
}

Error InPlaceLoop::writeShippingPlan(bool IsPlain) {
  return IsPlain ? writePlan(G, G.Directory, Stage::Plain, "") : publish(G);
}

/// Brings the user's tree up to date with the profile that there is.
Error InPlaceLoop::build() {
  for (const BuiltFile &File : Builds.tree().files())
    if (StandIns::recover(File.Path))
      Builds.tree().hasChanged();
  // A profile that is about to be replaced need not exist, nor fit the mode.
  Error Planned = writeShippingPlan(/*IsPlain=*/false);
  if (Planned && Request.Force != Forced::Nothing) {
    consumeError(std::move(Planned));
    Planned = writeShippingPlan(/*IsPlain=*/true);
  }
  if (Planned)
    return Planned;
  Error E = Own.update();
  G.HasLinkerScript = Builds.tree().hasLinkerScript();
  return E;
}

Expected<Stamp> InPlaceLoop::stampFocus() {
  Expected<Product> Shipped = Builds.shipped();
  if (!Shipped)
    return Shipped.takeError();
  Stamp Result(G.path("focus.stamp"));
  if (Error E =
          addTrainingInputs(Result.add(G.Wanted.CheckedInProfile), G, *Shipped))
    return E;
  return Result;
}

static bool mayBuild(const Workload &W) {
  return is_contained({"make", "gmake", "ninja", "meson"},
                      sys::path::filename(W.Command.Args.front()));
}

Error InPlaceLoop::focus() {
  Expected<Stamp> Inputs = stampFocus();
  if (!Inputs)
    return Inputs.takeError();
  FocusIsCurrent = true;
  if (Inputs->isCurrent())
    return Error::success();
  for (const Workload &W : make_filter_range(Request.Runs.Training, mayBuild)) {
    G.announce("running " + quoteCommand(W.Command.Args) +
               ", to learn what it builds");
    if (Error E = Own.buildMore(W.Command))
      return E;
  }

  // A checked-in profile is of all files, so that it is the same each time.
  constexpr size_t FewFiles = 10;
  Expected<Product> Shipped = Builds.shipped();
  if (!Shipped)
    return Shipped.takeError();
  bool TakesAllFiles =
      Shipped->Objects.size() <= FewFiles || !G.Wanted.CheckedInProfile.empty();
  ScoutReport Report;
  if (!TakesAllFiles || Shipped->Targets.size() > 1) {
    G.announce("sampling the build, to find the files that training runs");
    if (Error E = scout(*Shipped, G.path("scouting")).moveInto(Report))
      return E;
  }
  if (TakesAllFiles)
    Report.Samples.clear();
  return Builds.focusOn(Report.Loaded, Report.Samples);
}

Error InPlaceLoop::updateIfOutdated() {
  Expected<bool> IsOutdated = Own.isOutdated();
  if (!IsOutdated || !*IsOutdated)
    return IsOutdated.takeError();
  if (!std::exchange(HasShipped, true))
    G.announce("compiling the optimized build");
  return Own.update();
}

/// A program that fails must not stay where an install would take it.
Error InPlaceLoop::restorePlainBuild() {
  Expected<Product> Shipped = Builds.shipped();
  if (!Shipped)
    return Shipped.takeError();
  std::string Failed = G.path("failed");
  if (Error E = makeDirectory(Failed, /*Empty=*/true))
    return E;
  for (const std::string &File : Shipped->linkedFiles())
    consumeError(copyProgram(File, pathIn(Failed, sys::path::filename(File))));
  if (Error E = writeShippingPlan(/*IsPlain=*/true))
    return E;
  if (Error E = Own.update())
    return E;
  reportNote(
      "the plain build is back in place; the optimized programs are in " +
      Failed);
  return Error::success();
}

Error InPlaceLoop::verify() {
  Error Failure = verifyIfDue(G);
  if (!Failure || wasInterrupted())
    return Failure;
  return joinErrors(std::move(Failure), restorePlainBuild());
}

Error InPlaceLoop::run() {
  if (Error E = Request.Commands.configure(G.CompilerPaths))
    return E;
  enterShims(G.Directory);
  if (Error E = build())
    return E;
  Builds.BeforeTrainingBuild = [this] { return focus(); };
  if (Error E = updateGroup(G, Request.Force))
    return E;
  Builds.BeforeTrainingBuild = nullptr;
  if (Error E = updateIfOutdated())
    return E;
  if (Error E = Builds.forEachBoltInput(
          [&](const Artifact &Output, StringRef Linked) {
            return rewriteWithBolt(G, Output, Linked);
          }))
    return E;
  if (Error E = updateIfOutdated())
    return E;
  if (!G.Wanted.CheckedInProfile.empty())
    if (Error E = reportStaleness(G))
      return E;
  if (Error E = verify())
    return E;
  if (Error E = Request.Compares ? compareWithPlainBuild(G) : Error::success())
    return E;
  if (Error E = Request.Reports ? writeGroupReport(G) : Error::success())
    return E;

  // Training that builds has left other files, which the build now makes again.
  if (Error E = any_of(Request.Runs.Training, mayBuild) ? Own.update()
                                                        : Error::success())
    return E;
  Expected<std::string> Relinked =
      HasShipped ? Own.findAlwaysLinked() : std::string();
  if (!Relinked)
    return Relinked.takeError();
  if (!Relinked->empty())
    reportWarning("each run of make links " + *Relinked +
                      " again, so a later one replaces the optimized file",
                  "install in this command, with --make='make install'");
  if (!FocusIsCurrent)
    return Error::success();
  Expected<Stamp> Inputs = stampFocus();
  return Inputs ? Inputs->save() : Inputs.takeError();
}

/// Waits until no other loop builds in \p Directory, whatever its own files'
/// directory is. The lock lasts as long as this process.
static void lockTree(const std::string &Directory) {
  int Tree = open(Directory.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(Tree, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
    reportProgress("waiting for another build in " + Directory);
    flock(Tree, LOCK_EX);
  }
}

Error pgo::buildInPlace(const InPlaceRequest &Request) {
  if (Error E = makeDirectory(Request.Commands.BinaryDir))
    return E;
  lockTree(Request.Commands.BinaryDir);
  InPlaceLoop Loop(Request);
  if (Error E = Loop.prepare())
    return E;
  return Loop.run();
}

Expected<std::string> pgo::planInPlace(const InPlaceRequest &Request,
                                       bool IsPlain) {
  InPlaceLoop Loop(Request);
  if (Error E = Loop.prepare())
    return E;
  if (Error E = Loop.writeShippingPlan(IsPlain))
    return E;
  StringRef Directory = Request.Commands.StateDirectory;
  Expected<Treatments> T = Treatments::read(Directory, Directory);
  if (!T)
    return T.takeError();
  return T->digest().str();
}
