//===- Launcher.cpp - Standing in front of the compiler and linker --------===//

#include "Pipeline/Launcher.h"
#include "Driver/Compile.h"
#include "Driver/Link.h"
#include "Pipeline/BoltStep.h"
#include "Pipeline/CheckedInProfile.h"
#include "Pipeline/Loop.h"
#include "Pipeline/NestedLink.h"
#include "Pipeline/StrayCopies.h"
#include "Pipeline/Verify.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Stamp.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static Error verifyIfDue(const Manifest &M) {
  if (!M.Verify || !sys::fs::exists(M.transcriptFile()))
    return Error::success();
  // Unless each change trains again, the transcript is of other sources after
  // the next edit. It then serves only once.
  bool StaysCurrent = M.Retrain && M.CheckedInProfile.empty();
  Stamp Verified(M.path("verified.stamp"));
  if (Verified.addStatus(trainedProfileOf(M)).isCurrent() && !StaysCurrent)
    return Error::success();
  M.announce("verifying the finished program");
  if (Error E = withdrawingCopies(M, [&] {
        return useTrainingBuild(M, !StaysCurrent, [&](const Manifest &Nested) {
          Error E = verifyAgainstTraining(M, M, Nested);
          return E || M.BoltProgram.empty() ? std::move(E)
                                            : acceptBoltInputs(M, Nested);
        });
      }))
    return E;
  return Verified.save();
}

/// A program that fails must not stay where an install would take it.
static Error verifyLinked(const Manifest &M, StringRef File) {
  Error E = verifyIfDue(M);
  if (!E)
    return E;
  std::string Kept = M.path(sys::path::filename(File) + ".failed");
  E = joinErrors(std::move(E), copyProgram(File, Kept));
  std::ignore = sys::fs::remove(File);
  reportNote("the program that was linked is now " + Kept);
  return E;
}

static Expected<bool> linkTarget(const Plan &P, StringRef Target,
                                 const BuildCommand &Command) {
  Expected<Manifest> M = Manifest::read(P.path("manifest"));
  if (!M)
    return M.takeError();
  if (!isTimed(P.Step))
    return linkForTraining(*M, P, Target, Command);
  Expected<bool> Linked = is_contained(M->BoltTargets, Target)
                              ? linkWithBolt(*M, P, Target, Command)
                              : link(P, Target, Command);
  if (!Linked || !*Linked || Target != M->LastLink)
    return Linked;
  if (!M->CheckedInProfile.empty())
    if (Error E = reportStaleness(*M))
      return E;
  if (M->VerifiesAtLink)
    if (Error E = verifyLinked(*M, Command.output()))
      return E;
  return true;
}

Expected<bool> pgo::launch(ArrayRef<std::string> Words, StringRef Target) {
  BuildCommand Command = BuildCommand::parse(Words);
  if (Command.PlanDirectory.empty())
    return runInPlaceOfUs(Words);
  Expected<Plan> P = Plan::read(Command.PlanDirectory);
  if (!P)
    return P.takeError();
  Command.findCompiler(P->Compilers);
  return Target.empty() ? compile(*P, Command)
                        : linkTarget(*P, Target, Command);
}

Error pgo::checkGroup(const Manifest &M) {
  if (M.LastLink.empty() && !M.CheckedInProfile.empty())
    if (Error E = reportStaleness(M))
      return E;
  return M.VerifiesAtLink ? Error::success() : verifyIfDue(M);
}
