//===- Train.cpp - llvm-pgo train -----------------------------------------===//
//
// The build steps that add_pgo_target generates.
//
//===----------------------------------------------------------------------===//

#include "Commands/Command.h"
#include "Pipeline/BoltStep.h"
#include "Pipeline/Evaluate.h"
#include "Pipeline/Launcher.h"
#include "Pipeline/Loop.h"
#include "Pipeline/StrayCopies.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runTrain();
static Command Train("train", "A build step of add_pgo_target; not for users",
                     runTrain);

namespace {
enum class Step { Update, Force, Tune, Check, Compare, Report };
} // namespace

static cl::opt<std::string> Path(cl::Positional, cl::Required,
                                 cl::desc("<manifest>"), cl::sub(Train));
static cl::opt<Step> Chosen(
    "step", cl::desc("What to do"), cl::init(Step::Update),
    cl::values(clEnumValN(Step::Update, "update", "train if that is due"),
               clEnumValN(Step::Force, "force", "train now"),
               clEnumValN(Step::Tune, "tune", "search now"),
               clEnumValN(Step::Check, "check", "check the finished group"),
               clEnumValN(Step::Compare, "compare",
                          "time against the plain build"),
               clEnumValN(Step::Report, "report", "write the report")),
    cl::sub(Train), cl::cat(toolOptions()));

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
  Expected<Manifest> M = Manifest::read(Path);
  if (!M)
    return M.takeError();
  if (Chosen == Step::Check)
    return checkGroup(*M);
  return withdrawingCopies(*M, [&] { return runNestedBuilds(*M); });
}
