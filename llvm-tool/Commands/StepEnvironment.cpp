//===- StepEnvironment.cpp - llvm-pgo step-environment --------------------===//

#include "Builders/Nested/Environment.h"
#include "Commands/Command.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runStepEnvironment();
static Command StepEnvironment("step-environment",
                               "For add_pgo_target: note CMake's environment",
                               runStepEnvironment);

static cl::opt<std::string> BinaryDir(cl::Positional, cl::Required,
                                      cl::desc("<build-dir>"),
                                      cl::sub(StepEnvironment));
static cl::list<std::string> Directories(cl::Positional,
                                         cl::desc("<source-dir>..."),
                                         cl::sub(StepEnvironment));

static Error runStepEnvironment() {
  return saveEnvironment(BinaryDir, Directories);
}
