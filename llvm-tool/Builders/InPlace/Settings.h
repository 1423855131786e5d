//===- Settings.h - What the loop tells the shims -------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_SETTINGS_H
#define LLVM_PGO_BUILDERS_INPLACE_SETTINGS_H

#include "llvm/Support/Error.h"
#include <set>
#include <string>
#include <vector>

namespace llvm::pgo {

/// The variable that says what a process below the loop is a part of.
constexpr const char *PhaseVariable = "LLVM_PGO_PHASE";
constexpr const char *BuildPhase = "build", *TrainingPhase = "training";

struct Settings {
  /// Where the build's commands start.
  std::string BinaryDir;
  /// The paths of clang for C and for C++.
  std::vector<std::string> Compilers;
  /// Whether those also compile what the build gives to another compiler.
  bool ReplacesOthers = true;
  /// The programs and libraries that the user has named.
  std::vector<std::string> Targets;
  /// The source files and directories that are left as they are.
  std::vector<std::string> Excluded;
  /// With a checked-in profile, nothing that ships depends on a Focus.
  bool HasCheckedInProfile = false;
  /// Whether each program then gets LTO, and not only the targets.
  bool ChoosesAllLinks = false;
  bool HasBolt = false;

  static Expected<Settings> read(StringRef StateDirectory);
  Error save(StringRef StateDirectory) const;
};

/// What sampling the build has shown to be not worth training. A step that is
/// newer than the sampling is in neither set.
struct Focus {
  /// The IDs of the compiles in whose code training spends no time.
  std::set<std::string> ColdCompiles;
  /// The outputs of the links that training does not load.
  std::set<std::string> UnusedLinks;

  static Focus read(StringRef StateDirectory);
  Error save(StringRef StateDirectory) const;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_SETTINGS_H
