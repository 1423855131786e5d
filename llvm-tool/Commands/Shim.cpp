//===- Shim.cpp - llvm-pgo shim -------------------------------------------===//

#include "Builders/InPlace/Intercept.h"
#include "Builders/InPlace/Replay.h"
#include "Builders/InPlace/Shims.h"
#include "Commands/Command.h"
#include "Loop/StandIns.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runShim();
static Command Shim("shim", "For builds in place: compile or link", runShim,
                    Command::TakesCommand);

static cl::opt<std::string> Directory(cl::Positional, cl::Required,
                                      cl::desc("<directory> -- <command>"),
                                      cl::sub(Shim));
static cl::opt<std::string>
    Replayed("replay", cl::value_desc("id"),
             cl::desc("Run this recorded step, in place of a command"),
             cl::sub(Shim), cl::cat(toolOptions()));
static cl::opt<std::string> PlanDirectory("plan", cl::value_desc("directory"),
                                          cl::desc("The plan to replay it by"),
                                          cl::sub(Shim),
                                          cl::cat(toolOptions()));

static Error replayStep() {
  Expected<Treatments> T = Treatments::read(Directory, PlanDirectory);
  if (!T)
    return T.takeError();
  const BuildStep *Step = T->Steps.find(Replayed);
  if (!Step)
    return makeFileError(Directory, "has no step " + Replayed);
  return replay(*T, *Step);
}

static Error runShim() {
  // A compiler cache looks for the compiler in PATH.
  leaveShims(Directory);
  if (!Replayed.empty())
    return replayStep();
  if (commandWords().empty())
    return makeError("no command to run", "give one after --");

  // Training may run a compiler, which must do just what it does without us.
  if (sys::Process::GetEnv(PhaseVariable) == TrainingPhase) {
    std::string Output = linkedBy(commandWords());
    Expected<bool> Renewed = Output.empty() ? false : StandIns::renew(Output);
    if (!Renewed || *Renewed)
      return Renewed.takeError();
    return runInPlaceOfUs(commandWords());
  }
  Expected<bool> Succeeded = intercept(realPath(Directory), commandWords());
  // The compiler or the linker has said why it failed.
  if (Succeeded && !*Succeeded)
    exit(1);
  return Succeeded.takeError();
}
