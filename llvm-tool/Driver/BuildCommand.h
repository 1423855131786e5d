//===- BuildCommand.h - A project's compile or link command ---------------===//

#ifndef LLVM_PGO_DRIVER_BUILDCOMMAND_H
#define LLVM_PGO_DRIVER_BUILDCOMMAND_H

#include "Support/Process.h"

namespace llvm::pgo {

/// What a command printed, and whether it succeeded.
struct Outcome {
  bool Succeeded = false;
  std::string Messages;

  /// The line that best says why it failed.
  StringRef cause() const;
  /// Removes the lines that \p Takes, and returns whether there were any.
  bool takeLines(function_ref<bool(StringRef)> Takes);
  /// Passes the messages on to the user, and returns Succeeded.
  bool show() const;
};

struct BuildCommand {
  /// The build system marks the commands that the driver is to act on with an
  /// empty response file of this name, which lies beside the plan. A launcher
  /// is the same for every configuration, and so cannot say which plan holds.
  static constexpr StringLiteral Marker = "llvm-pgo.rsp";

  /// The project's own launchers, and then the compiler.
  std::vector<std::string> Programs;
  /// With response files expanded, and without the marker.
  std::vector<std::string> Args;
  /// Where the marker was in Args. Options that follow it win over ours.
  size_t MarkerPosition = 0;
  /// Where the plan is; empty if the command is not marked.
  std::string PlanDirectory;

  /// Until findCompiler is called, Programs has the first word alone.
  static BuildCommand parse(ArrayRef<std::string> Words);
  /// Extends Programs up to the first word that is one of \p Compilers.
  void findCompiler(ArrayRef<std::string> Compilers);

  /// The word after the last \p Option, or "".
  StringRef valueOf(StringRef Option) const;
  StringRef output() const { return valueOf("-o"); }
  /// The file that a compile command compiles.
  StringRef source() const { return Args.back(); }

  /// This command with \p Flags in the marker's place.
  BuildCommand with(ArrayRef<std::string> Flags) const;
  /// This command with another word after \p Option, if it has that option.
  BuildCommand withValue(StringRef Option, StringRef Value) const;

  /// Runs it in \p Directory, or else in ours.
  Expected<Outcome> run(StringRef Directory = "") const;
};

std::vector<std::string> splitResponseFile(StringRef Text);
Expected<std::vector<std::string>> readResponseFile(const Twine &Path);
Error writeResponseFile(const Twine &Path, ArrayRef<std::string> Words);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_BUILDCOMMAND_H
