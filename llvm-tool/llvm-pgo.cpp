//===- llvm-pgo.cpp - Profile-guided optimization in one step -------------===//
//
// Parses the command line and runs the subcommand that it names.
//
//===----------------------------------------------------------------------===//

#include "Commands/Command.h"
#include "Support/Diagnostics.h"
#include "Support/Heap.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

using namespace llvm;
using namespace llvm::pgo;

cl::OptionCategory &pgo::toolOptions() {
  static cl::OptionCategory Category("llvm-pgo options");
  return Category;
}

static std::vector<std::string> CommandWords;

const std::vector<std::string> &pgo::commandWords() { return CommandWords; }

static const Command *findCommand(StringRef Name) {
  for (cl::SubCommand *Sub : cl::getRegisteredSubcommands())
    if (!Name.empty() && Sub->getName() == Name)
      return static_cast<Command *>(Sub);
  return nullptr;
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  setBugReportMsg("llvm-pgo crashed: please report this to its maintainers, "
                  "with the command and the backtrace.\n");
  cl::SetVersionPrinter([](raw_ostream &OS) {
    OS << "llvm-pgo " LLVM_PGO_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
  });
  cl::HideUnrelatedOptions(toolOptions());

  const Command *Chosen = Argc > 1 ? findCommand(Argv[1]) : nullptr;
  if (Chosen && Chosen->Tail == Command::TakesCommand) {
    char **End = Argv + Argc, **Dashes = std::find(Argv, End, StringRef("--"));
    CommandWords.assign(std::min(Dashes + 1, End), End);
    Argc = Dashes - Argv;
  } else {
    // Not where children are started, which would copy huge pages on write.
    useHugePages();
  }
  cl::ParseCommandLineOptions(Argc, Argv,
                              "profile-guided optimization in one step\n");
  if (Error E = Chosen ? Chosen->Run()
                       : makeError("no subcommand given",
                                   "'llvm-pgo --help' lists them")) {
    reportError(std::move(E));
    return 1;
  }
  return 0;
}
