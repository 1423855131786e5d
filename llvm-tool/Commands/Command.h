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

  /// A subcommand that takes a command gets the words after "--" from
  /// commandWords(). cl would expand those that begin with '@'.
  enum TailKind { NoCommand, TakesCommand };

  Command(StringRef Name, StringRef Description, Handler Run,
          TailKind Tail = NoCommand)
      : cl::SubCommand(Name, Description), Run(Run), Tail(Tail) {}

  const Handler Run;
  const TailKind Tail;
};

/// The words after the first "--", as they were given.
const std::vector<std::string> &commandWords();

/// The category of the tool's options. --help hides those of LLVM's libraries.
cl::OptionCategory &toolOptions();

} // namespace llvm::pgo

#endif // LLVM_PGO_COMMANDS_COMMAND_H
