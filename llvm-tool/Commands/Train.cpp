//===- Train.cpp - llvm-pgo train -----------------------------------------===//
//
// The build steps that add_pgo_target generates.
//
//===----------------------------------------------------------------------===//

#include "Commands/Command.h"
#include "Pipeline/BoltStep.h"
#include "Pipeline/CheckedInProfile.h"
#include "Pipeline/Evaluate.h"
#include "Pipeline/Launcher.h"
#include "Pipeline/Loop.h"
#include "Pipeline/NestedLink.h"
#include "Pipeline/StrayCopies.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runTrain();
static Command Train("train", "A build step of add_pgo_target; not for users",
                     runTrain, Command::TakesCommand);

namespace {
enum class Step {
  Update,
  Force,
  Tune,
  Check,
  Compare,
  Report,
  Launch,
  LastLink,
  NestedLink,
  Bolt
};
} // namespace

static cl::opt<std::string> Path(cl::Positional, cl::Required,
                                 cl::desc("<manifest>"), cl::sub(Train));
static cl::opt<Step> Chosen(
    "step", cl::desc("What to do"), cl::init(Step::Update),
    cl::values(clEnumValN(Step::Update, "update", "train if that is due"),
               clEnumValN(Step::Force, "force", "train now"),
               clEnumValN(Step::Tune, "tune", "search now"),
               clEnumValN(Step::Check, "check", "report a stale PROFILE"),
               clEnumValN(Step::Compare, "compare",
                          "time against the plain build"),
               clEnumValN(Step::Report, "report", "write the report"),
               clEnumValN(Step::Launch, "launch",
                          "compile or link, given the group's directory"),
               clEnumValN(Step::LastLink, "last-link", "launch, then check"),
               clEnumValN(Step::NestedLink, "nested-link",
                          "link, and keep the symbols"),
               clEnumValN(Step::Bolt, "bolt", "link --target, and rewrite it")),
    cl::sub(Train), cl::cat(toolOptions()));

static cl::opt<std::string> Target("target", cl::desc("What is linked"),
                                   cl::sub(Train), cl::cat(toolOptions()));

static Expected<bool> runLauncher() {
  if (Chosen == Step::Bolt)
    return linkWithBolt(Path, Target, commandWords());
  if (Chosen == Step::NestedLink)
    return linkNested(Path, commandWords());
  return launch(Path, commandWords(), Chosen == Step::LastLink);
}

static Error runNestedBuilds(Manifest &M) {
  if (Chosen == Step::Compare)
    return compareWithPlainBuild(M);
  if (Chosen == Step::Report)
    return writeGroupReport(M);
  Forced Wanted = Chosen == Step::Tune    ? Forced::Search
                  : Chosen == Step::Force ? Forced::Training
                                          : Forced::Nothing;
  if (Error E = updateProfile(M, Wanted))
    return E;
  return M.BoltProgram.empty() ? Error::success() : watchBoltInputs(M);
}

static Error runTrain() {
  if (Chosen >= Step::Launch) {
    Expected<bool> Succeeded = runLauncher();
    if (Succeeded && !*Succeeded)
      exit(1);
    return Succeeded.takeError();
  }
  Expected<Manifest> M = Manifest::read(Path);
  if (!M)
    return M.takeError();
  if (Chosen == Step::Check)
    return reportStaleness(*M);
  return withdrawingCopies(*M, [&] { return runNestedBuilds(*M); });
}
