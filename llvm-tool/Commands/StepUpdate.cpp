//===- StepUpdate.cpp - llvm-pgo step-update ------------------------------===//

#include "Builders/Nested/NestedBuilder.h"
#include "Commands/Command.h"
#include "Commands/GroupSteps.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runStepUpdate();
static Command StepUpdate("step-update",
                          "For add_pgo_target: bring a profile up to date",
                          runStepUpdate);

static cl::opt<std::string> Path(cl::Positional, cl::Required,
                                 cl::desc("<manifest>"), cl::sub(StepUpdate));
static cl::opt<Forced>
    Force("force", cl::desc("What to do even though it is not due"),
          cl::values(clEnumValN(Forced::Training, "train", "train"),
                     clEnumValN(Forced::Search, "tune", "search, and train")),
          cl::init(Forced::Nothing), cl::sub(StepUpdate),
          cl::cat(toolOptions()));

static Error runStepUpdate() {
  auto Build = NestedBuilder::open(Path);
  if (!Build)
    return Build.takeError();
  auto Update = [&] { return updateGroup((*Build)->group(), Force); };
  return Force == Forced::Nothing ? (*Build)->watching(Update) : Update();
}
