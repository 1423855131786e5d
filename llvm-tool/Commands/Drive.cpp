//===- Drive.cpp - llvm-pgo drive -----------------------------------------===//
//
// The compiler and linker launcher that add_pgo_target sets.
//
//===----------------------------------------------------------------------===//

#include "Commands/Command.h"
#include "Pipeline/Launcher.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runDrive();
static Command Drive("drive", "The launcher of add_pgo_target; not for users",
                     runDrive, Command::TakesCommand);

static cl::opt<std::string> Target("link", cl::value_desc("target"),
                                   cl::desc("The command links this target"),
                                   cl::sub(Drive), cl::cat(toolOptions()));

static Error runDrive() {
  if (commandWords().empty())
    return makeError("no command to run", "give one after --");
  Expected<bool> Succeeded = launch(commandWords(), Target);
  if (Succeeded && !*Succeeded)
    exit(1);
  return Succeeded.takeError();
}
