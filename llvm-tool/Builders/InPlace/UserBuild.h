//===- UserBuild.h - Running the project's own build command --------------===//
//
// That command only ever builds what ships: the plain build at first, and then
// the optimized one.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_USERBUILD_H
#define LLVM_PGO_BUILDERS_INPLACE_USERBUILD_H

#include "Builders/InPlace/BuildTree.h"
#include "Builders/InPlace/Project.h"
#include "Builders/InPlace/Treatments.h"
#include "Loop/Group.h"

namespace llvm::pgo {

class UserBuild {
public:
  UserBuild(const Group &G, const Project &Commands, BuildTree &Tree)
      : G(G), Commands(Commands), Tree(Tree) {}

  /// Builds by the plan that ships. What that plan wants otherwise is made
  /// again, and so is what was built without us.
  Error update();
  /// Whether there is any such file.
  Expected<bool> isOutdated();
  /// Runs a command of the project's that may build more, as its tests do.
  Error buildMore(const ProcessSpec &Command);
  /// Builds once more, and gives an optimized program that has been linked
  /// again although nothing has changed; or "".
  Expected<std::string> findAlwaysLinked();

private:
  std::vector<std::string> outdatedFiles(Treatments &T);
  std::vector<std::string> missingTargets(const Treatments &T);
  Error inBuildPhase(function_ref<Error()> Build);
  /// What plain make has been found to need.
  std::vector<std::string> makeArguments() const;
  Error runMake();
  Error retryWith(ArrayRef<std::string> More, const Twine &Why);
  Error runWithRemedies(const Treatments &T);
  Error replaceOutdatedLinks();

  const Group &G;
  const Project &Commands;
  BuildTree &Tree;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_USERBUILD_H
