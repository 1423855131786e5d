//===- InPlaceBuilder.h - Stages of a project built in place --------------===//
//
// Shims record each step of the user's own build, and Replay.h makes the other
// stages from that record, in our own directory.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_INPLACEBUILDER_H
#define LLVM_PGO_BUILDERS_INPLACE_INPLACEBUILDER_H

#include "Builders/InPlace/BuildTree.h"
#include "Builders/InPlace/Project.h"
#include "Builders/InPlace/Treatments.h"
#include "Loop/Group.h"
#include "llvm/ADT/StringSet.h"

namespace llvm::pgo {

class InPlaceBuilder : public Builder {
public:
  /// \p Retraining is the command that trains again.
  InPlaceBuilder(Project Commands, Workloads Runs, std::string Retraining);

  Group &group() { return G; }
  BuildTree &tree() { return Tree; }

  /// Limits training builds to the programs and libraries that are \p Loaded
  /// and, with \p Samples by symbol, to the files that have any.
  Error focusOn(const StringSet<> &Loaded, const StringMap<double> &Samples);
  /// This is called before a training build, to do so.
  std::function<Error()> BeforeTrainingBuild;

  /// Calls \p Rewrite for each link that BOLT has yet to rewrite, with the
  /// file to write and the one to read.
  Error forEachBoltInput(
      function_ref<Error(const Artifact &Output, StringRef Linked)> Rewrite);

  Expected<Product> build(Stage Step, StringRef Directory) override;
  Expected<Product> built(StringRef Directory) override;
  Expected<Product> shipped() override;
  std::string description() const override;
  std::vector<std::string> roots(StringRef Directory) const override;
  bool followsDepfiles() const override { return false; }
  std::string retrainingCommand() const override { return Retraining; }

private:
  std::vector<LiveLink> linksToTrain(const Treatments &T);
  std::vector<const BuildStep *> compilesOf(ArrayRef<LiveLink> Links);
  Product describe(const Treatments &T, ArrayRef<LiveLink> Of);
  Workload locate(Workload W);
  Expected<Treatments> treatments(StringRef Directory) const {
    return Treatments::read(G.Directory, Directory);
  }

  Project Commands;
  Workloads Runs;
  std::string Retraining;
  Group G;
  BuildTree Tree;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_INPLACEBUILDER_H
