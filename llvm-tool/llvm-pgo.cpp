//===- llvm-pgo.cpp - Profile-guided optimization in one step -------------===//
//
// Parses the command line and runs the subcommand that it names.
//
//===----------------------------------------------------------------------===//

#include "Commands/Command.h"
#include "Support/Diagnostics.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;
using namespace llvm::pgo;

cl::OptionCategory &pgo::toolOptions() {
  static cl::OptionCategory Category("llvm-pgo options");
  return Category;
}

static Error runChosenCommand() {
  for (cl::SubCommand *Sub : cl::getRegisteredSubcommands())
    if (*Sub && !Sub->getName().empty())
      return static_cast<Command *>(Sub)->Run();
  return makeError("no subcommand given", "'llvm-pgo --help' lists them");
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("llvm-pgo crashed: please report this to its maintainers, "
                  "with the command and the backtrace.\n");
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "llvm-pgo " LLVM_PGO_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  cl::HideUnrelatedOptions(toolOptions());
  cl::ParseCommandLineOptions(Argc, Argv,
                              "profile-guided optimization in one step\n");
  if (Error E = runChosenCommand()) {
    reportError(std::move(E));
    return 1;
  }
  return 0;
}
