//===- Treatments.h - What a plan wants of each step ----------------------===//
//
// A treatment is a digest of all that a plan adds to a step's own command, and
// is empty where it adds nothing. The build system knows nothing of plans, so a
// step is out of date when its treatment is not the one that it last had.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_TREATMENTS_H
#define LLVM_PGO_BUILDERS_INPLACE_TREATMENTS_H

#include "Builders/InPlace/Journal.h"
#include "Builders/InPlace/Settings.h"
#include "Driver/Plan.h"
#include "Support/Stamp.h"

namespace llvm::pgo {

class Treatments {
public:
  static Expected<Treatments> read(StringRef StateDirectory,
                                   StringRef PlanDirectory);

  std::string of(const BuildStep &Step);
  /// Whether the output of \p Step is not what the plan wants.
  bool isOutdated(const BuildStep &Step);
  /// A digest of the plan itself.
  StringRef digest();

  bool isExcluded(const BuildStep &Compile) const;
  /// What users and messages call the output of \p Link.
  std::string nameOf(const BuildStep &Link) const;
  /// Whether a user who writes \p Name means the output of \p Link.
  bool isCalled(const BuildStep &Link, StringRef Name) const;
  bool isTarget(const BuildStep &Link) const;
  /// Whether \p Link is worth LTO. The others get the optimized objects alone.
  bool isChosen(const BuildStep &Link) const;
  bool getsBolt(const BuildStep &Link) const;
  /// Where the files of \p Link are kept before and after BOLT.
  std::string beforeBolt(const BuildStep &Link) const;
  std::string afterBolt(const BuildStep &Link) const;
  /// This is current while the one has been made from the other.
  Stamp stampBolt(const BuildStep &Link) const;

  /// Whether the plan is that of the build in the user's tree.
  bool ships() const { return P.Directory == StateDirectory; }

  std::string StateDirectory;
  Plan P;
  Settings Given;
  Focus Sampled;
  Journal Steps;

private:
  explicit Treatments(StringRef StateDirectory)
      : StateDirectory(StateDirectory), Steps(StateDirectory) {}

  std::string ofCompile(const BuildStep &Step);

  FileChoices Choices;
  std::string Digest;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_TREATMENTS_H
