//===- Plan.h - What the loop tells the driver ----------------------------===//
//
// The loop writes a plan for each stage of a group, and the driver follows it
// in each compile and link. An object depends on just those of the plan's files
// that decided it, so a cold one does not depend on the profile:
//
//   plan           the settings
//   choices        what each source file gets, where the loop knows that
//   functions      the profile's functions, for deciding the other files
//   <rung>.rsp     the flags of each way to compile
//   link.rsp       the flags of a link that runs LTO
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_PLAN_H
#define LLVM_PGO_DRIVER_PLAN_H

#include "Driver/Flags.h"
#include "llvm/Support/Error.h"
#include <map>

namespace llvm::pgo {

/// The ways to compile a file, from the most of our flags to the fewest.
enum class Rung {
  /// To an object and its twin in bitcode, for LTO.
  Twinned,
  Native,
  /// Also without our passes, and with no more inlining than in a plain build.
  Cautious,
  /// What a cold file gets, which is nothing in the build that ships,
  /// unless production is sampled.
  Cold,
};

/// What one source file gets.
struct FileChoice {
  enum HeatKind {
    Cold,
    /// It never runs, but has a copy of a hot inline function. It needs the
    /// profile if that copy is in its object, where the linker may choose it.
    HotIfEmitted,
    Hot
  };
  HeatKind Heat = Cold;
  /// Whether counters know its static functions by its path, because another
  /// file has its base name.
  bool IsQualified = false;
  /// The static functions that sample profiles know with a suffix, because
  /// another file has a function of that name.
  std::vector<std::string> Namesakes;

  bool namesAlike(const FileChoice &Other) const {
    return IsQualified == Other.IsQualified && Namesakes == Other.Namesakes;
  }
};

/// By Plan::nameOf. A file that is not here gets the default.
using FileChoices = std::map<std::string, FileChoice>;

FileChoices readChoices(StringRef PlanDirectory);
Error saveChoices(StringRef PlanDirectory, const FileChoices &Choices);

struct Plan {
  std::string Directory;
  Stage Step = Stage::Plain;
  /// Whether the mode takes samples, rather than counting.
  bool IsSampled = false;
  /// Whether hot files get twins.
  bool WantsLTO = false;
  /// Whether the choices cover every file that is not cold.
  bool HasAllChoices = false;
  /// Whether the compiler's account of what matches the profile is kept.
  bool TracesMatching = false;
  /// Whether the loop will ask how well the profile fits after an edit. See
  /// EarlyCompile.h and FunctionShapes.h.
  bool WatchesEdits = false;
  /// Whether depfiles stay the compiler's own. The builder then sees to it that
  /// a change of this plan compiles files again.
  bool KeepsDepfiles = false;
  /// Our plug-in if the compiler can load it.
  std::string Plugin;
  std::string CounterRuntime;
  /// Where the group's builds share plain objects, if they do. See
  /// EarlyCompile.h.
  std::string SharedObjects;
  /// The compilers of C and of C++.
  std::vector<std::string> Compilers;
  /// The top source directory, and then the build directories.
  std::vector<std::string> Roots;

  static Expected<Plan> read(StringRef Directory);
  /// Writes the settings, and the flags that \p Opts give.
  Error save(const FlagOptions &Opts) const;

  /// A name for \p Source that is the same in every build and checkout: the end
  /// of its path, from below the root that holds it.
  std::string nameOf(StringRef Source) const;

  std::string path(const Twine &File) const;
  std::string flagFile(Rung R) const;
  /// The form of the profile that the compiler is given.
  std::string compilerProfile() const { return path("compiler.profile"); }
  /// See LTOCache.h.
  std::string ltoCache() const { return path("lto-cache"); }
  /// All that the loop writes for a build to depend on.
  std::vector<std::string> files() const;
  /// Whether the plug-in, even with its passes off, gives each hot file's
  /// module a name that is its own, and the same in any checkout.
  bool namesModules() const { return !Plugin.empty() && readsProfile(Step); }
  bool counts() const { return !IsSampled && !isTimed(Step); }
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_PLAN_H
