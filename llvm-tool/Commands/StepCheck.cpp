//===- StepCheck.cpp - llvm-pgo step-check --------------------------------===//

#include "Builders/Nested/NestedBuilder.h"
#include "Commands/Command.h"
#include "Commands/GroupSteps.h"
#include "Loop/CheckedInProfile.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runStepCheck();
static Command StepCheck("step-check",
                         "For add_pgo_target: check a finished group",
                         runStepCheck);

static cl::opt<std::string> Path(cl::Positional, cl::Required,
                                 cl::desc("<manifest>"), cl::sub(StepCheck));

static Error runStepCheck() {
  auto Build = NestedBuilder::open(Path);
  if (!Build)
    return Build.takeError();
  // A link may have done either already.
  const Group &G = (*Build)->group();
  const LinkDuties &Links = (*Build)->links();
  if (Links.LastLink.empty() && !G.Wanted.CheckedInProfile.empty())
    if (Error E = reportStaleness(G))
      return E;
  Error E = Links.VerifiesAtLink ? Error::success() : verifyIfDue(G);
  if (E)
    (*Build)->noteFailure();
  return E;
}
