//===- StepCompare.cpp - llvm-pgo step-compare ----------------------------===//

#include "Builders/Nested/NestedBuilder.h"
#include "Commands/Command.h"
#include "Loop/Evaluate.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runStepCompare();
static Command StepCompare("step-compare",
                           "For add_pgo_target: time against the plain build",
                           runStepCompare);

static cl::opt<std::string> Path(cl::Positional, cl::Required,
                                 cl::desc("<manifest>"), cl::sub(StepCompare));

static Error runStepCompare() {
  auto Build = NestedBuilder::open(Path);
  if (!Build)
    return Build.takeError();
  return compareWithPlainBuild((*Build)->group());
}
