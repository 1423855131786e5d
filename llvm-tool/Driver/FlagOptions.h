//===- FlagOptions.h - What the flags of a build depend on ----------------===//

#ifndef LLVM_PGO_DRIVER_FLAGOPTIONS_H
#define LLVM_PGO_DRIVER_FLAGOPTIONS_H

#include "Driver/Choices.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm::pgo {

/// Tune has no flags of its own: it stands for whichever mode its search chose.
enum class Mode { Instr, CS, AutoFDO, CSSPGO, Tune };
enum class LTOKind { Thin, Full, Off };
enum class PassChoice { On, Off };

enum class Stage {
  /// The project's own flags alone.
  Plain,
  /// The build that is trained: instrumented, or ready to be sampled.
  Generate,
  /// Mode cs's second training build, which uses the first one's profile.
  CSGenerate,
  /// Never run: it ties each counter to a source line, for the report.
  Annotate,
  Use,
};

/// How users spell a value.
template <typename T> struct Spelling {
  T Value;
  StringLiteral Name;
  StringLiteral Description;
};
template <typename T> ArrayRef<Spelling<T>> spellings();
template <> ArrayRef<Spelling<Mode>> spellings();
template <> ArrayRef<Spelling<LTOKind>> spellings();
template <> ArrayRef<Spelling<PassChoice>> spellings();
template <> ArrayRef<Spelling<Stage>> spellings();

template <typename T> StringRef nameOf(T Value) {
  return spellings<T>()[static_cast<size_t>(Value)].Name;
}

template <typename T> std::optional<T> parseName(StringRef Name) {
  for (const Spelling<T> &S : spellings<T>())
    if (S.Name == Name)
      return S.Value;
  return std::nullopt;
}

inline bool isSampling(Mode M) {
  return M == Mode::AutoFDO || M == Mode::CSSPGO;
}

inline bool readsProfile(Stage S) {
  return S == Stage::CSGenerate || S == Stage::Use;
}

/// Whether the build is one to time, and not to train.
inline bool isTimed(Stage S) { return S == Stage::Plain || S == Stage::Use; }

struct FlagOptions {
  Mode Method = Mode::CS;
  Stage Step = Stage::Use;
  LTOKind LTO = LTOKind::Thin;
  /// The profile that CSGenerate and Use read.
  std::string Profile;
  /// A hash of it and the plug-in, for caches that do not look into them.
  std::string ProfileHash;
  /// Runtime/Counters.c as an object file.
  std::string CounterRuntime;
  /// Our plug-in if the compiler can load it, even with its passes off.
  std::string LoadablePlugin;
  /// Our pass plug-in, if it is wanted and the compiler can load it.
  std::string Plugin;
  /// Leave it out after all, and inline no more than without a profile.
  bool IsCautious = false;
  /// Keep hot code in the sections that a plain build has it in, which a linker
  /// script may name.
  bool KeepsSections = false;
  /// Spend less time on the code once its last counters are in, as it will run
  /// only briefly.
  bool IsHasty = false;
  /// Have the compiler print what Staleness.h needs.
  bool TraceMatching = false;
  /// Let recordings of production be matched with cold files too.
  bool MarksColdFiles = false;
  /// Have the compiler name the profile in its depfile. The driver does that
  /// itself, as the option's path would keep checkouts from sharing a cache.
  bool DependsOnProfile = true;
  Tuning Tuned;

  /// Sets Profile, Plugin and ProfileHash.
  void setInputs(StringRef ProfilePath, StringRef PluginPath);

  bool readsProfile() const { return pgo::readsProfile(Step); }
  bool counts() const { return !isSampling(Method) && !isTimed(Step); }
  bool hasPasses() const { return !IsCautious && !Plugin.empty(); }
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_FLAGOPTIONS_H
