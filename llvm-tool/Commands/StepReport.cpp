//===- StepReport.cpp - llvm-pgo step-report ------------------------------===//

#include "Builders/Nested/NestedBuilder.h"
#include "Commands/Command.h"
#include "Loop/Evaluate.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runStepReport();
static Command StepReport("step-report",
                          "For add_pgo_target: write a group's report",
                          runStepReport);

static cl::opt<std::string> Path(cl::Positional, cl::Required,
                                 cl::desc("<manifest>"), cl::sub(StepReport));

static Error runStepReport() {
  auto Build = NestedBuilder::open(Path);
  if (!Build)
    return Build.takeError();
  return writeGroupReport((*Build)->group());
}
