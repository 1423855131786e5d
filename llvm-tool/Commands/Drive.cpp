//===- Drive.cpp - llvm-pgo drive -----------------------------------------===//
//
// CMake runs the group's compile and link commands through us. A launcher,
// unlike a POST_BUILD step, can be given to a target in any directory.
//
//===----------------------------------------------------------------------===//

#include "Bolt/BoltStep.h"
#include "Builders/Nested/NestedBuilder.h"
#include "Commands/Command.h"
#include "Commands/GroupSteps.h"
#include "Driver/Compile.h"
#include "Driver/Link.h"
#include "Driver/TrainingLink.h"
#include "Loop/CheckedInProfile.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runDrive();
static Command Drive("drive", "For add_pgo_target: compile or link", runDrive,
                     Command::TakesCommand);

static cl::opt<std::string> Target("link", cl::value_desc("target"),
                                   cl::desc("The command links this target"),
                                   cl::sub(Drive), cl::cat(toolOptions()));

/// A program that fails must not stay where an install would take it.
static Error verifyLinked(const Group &G, StringRef File) {
  Error E = verifyIfDue(G);
  if (!E)
    return E;
  std::string Kept = G.path(sys::path::filename(File) + ".failed");
  E = joinErrors(std::move(E), copyProgram(File, Kept));
  std::ignore = sys::fs::remove(File);
  reportNote("the program that was linked is now " + Kept);
  return E;
}

static Expected<bool> linkTarget(NestedBuilder &Build, const Plan &P,
                                 const BuildCommand &Command) {
  const Group &G = Build.group();
  const LinkDuties &Links = Build.links();
  Product Built = cantFail(Build.shipped());
  const Artifact *Member = Built.findTarget(Target);
  // Static libraries alone may be in any of the targets.
  if (!isTimed(P.Step))
    return Member || none_of(Built.Targets, std::mem_fn(&Artifact::isLinked))
               ? linkForTraining(P, Target, Command)
               : link(P, Target, Command);
  Expected<bool> Linked = is_contained(Links.BoltTargets, Target)
                              ? linkWithBolt(G, P, *Member, Command)
                              : link(P, Target, Command);
  if (!Linked || !*Linked || Target != Links.LastLink)
    return Linked;
  if (!G.Wanted.CheckedInProfile.empty())
    if (Error E = reportStaleness(G))
      return E;
  if (Links.VerifiesAtLink)
    if (Error E = verifyLinked(G, Command.output()))
      return E;
  return true;
}

static Expected<bool> linkTarget(const Plan &P, const BuildCommand &Command) {
  auto Build = NestedBuilder::open(P.path("manifest"));
  if (!Build)
    return Build.takeError();
  Expected<bool> Linked = linkTarget(**Build, P, Command);
  if (!Linked)
    (*Build)->noteFailure();
  return Linked;
}

static Error runDrive() {
  // A launcher that is a generator expression may have come to nothing.
  ArrayRef<std::string> Words =
      ArrayRef(commandWords()).drop_while(std::mem_fn(&std::string::empty));
  if (Words.empty())
    return makeError("no command to run", "give one after --");
  BuildCommand Command = BuildCommand::parse(Words);
  if (Command.PlanDirectory.empty())
    return runInPlaceOfUs(Words);
  Expected<Plan> P = Plan::read(Command.PlanDirectory);
  if (!P)
    return P.takeError();
  Command.findCompiler(P->Compilers);
  Expected<bool> Succeeded =
      Target.empty() ? compile(*P, Command) : linkTarget(*P, Command);
  // The compiler or the linker has said why it failed.
  if (Succeeded && !*Succeeded)
    exit(1);
  return Succeeded.takeError();
}
