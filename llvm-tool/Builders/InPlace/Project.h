//===- Project.h - The commands that build a project ----------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_PROJECT_H
#define LLVM_PGO_BUILDERS_INPLACE_PROJECT_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::pgo {

/// What the user has said. All but the source directory may be empty.
struct ProjectOptions {
  std::string SourceDir;
  std::string BinaryDir;
  /// These are commands for the shell.
  std::string Configure, Make;
  /// Options for Meson, as "name=value".
  std::vector<std::string> Definitions;
  unsigned Jobs = 0;
  /// Whether the project is configured, whatever its directory suggests.
  bool IsConfigured = false;
};

class Project {
public:
  /// Whether \p SourceDir has a build system that needs no commands from the
  /// user.
  static bool isKnown(StringRef SourceDir);
  static Expected<Project> open(const ProjectOptions &Opts);

  /// Configures the project for the clangs \p Compilers, unless it has been.
  Error configure(ArrayRef<std::string> Compilers) const;
  /// Whether a configure script has been passed over, as there is a Makefile.
  bool mayNeedConfiguring() const;
  Error runConfigureScript(ArrayRef<std::string> Compilers) const;

  /// Runs the build command, with \p Arguments if that is plain make.
  Error make(ArrayRef<std::string> Arguments) const;
  bool usesPlainMake() const { return Kind == Make && Opts.Make.empty(); }
  /// The command that runs the project's tests.
  std::vector<std::string> testCommand() const;
  unsigned jobs() const;

  ProjectOptions Opts;
  /// Where the build's commands run, and where they put their files. These are
  /// real paths.
  std::string WorkDir, BinaryDir;
  std::string StateDirectory;

private:
  enum KindType { Make, Meson };

  Error runConfigure(const std::string &Command,
                     ArrayRef<std::string> Compilers) const;

  KindType Kind = Make;
};

/// Runs \p Command in the shell, on our terminal. \p What names it in an error.
Error runShellCommand(const Twine &What, StringRef Command,
                      StringRef Directory);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_PROJECT_H
