//===- Command.h - A subcommand of llvm-pgo -------------------------------===//

#ifndef LLVM_PGO_COMMANDS_COMMAND_H
#define LLVM_PGO_COMMANDS_COMMAND_H

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// A subcommand and the function that runs it. Each file in this directory
/// defines one as a static object, and names it in its options' cl::sub.
class Command : public cl::SubCommand {
public:
  using Handler = Error (*)();

  Command(StringRef Name, StringRef Description, Handler Run)
      : cl::SubCommand(Name, Description), Run(Run) {}

  const Handler Run;
};

/// The category of the tool's options. --help hides those of LLVM's libraries.
cl::OptionCategory &toolOptions();

} // namespace llvm::pgo

#endif // LLVM_PGO_COMMANDS_COMMAND_H
