//===- InPlaceBuilder.h - A project, built by its own commands ------------===//
//
// The user's tree only ever gets the build that ships: the plain one at first,
// and then the optimized one. Shims record each of its steps, and Replay.h
// makes the training builds from that record, in our own directory.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_INPLACEBUILDER_H
#define LLVM_PGO_BUILDERS_INPLACE_INPLACEBUILDER_H

#include "Builders/InPlace/BuildTree.h"
#include "Builders/InPlace/Project.h"
#include "Builders/InPlace/Treatments.h"
#include "Loop/Builder.h"
#include "llvm/ADT/StringSet.h"

namespace llvm::pgo {

class InPlaceBuilder : public Builder {
public:
  /// \p Retraining is the command that trains again.
  InPlaceBuilder(Project Commands, Workloads Runs, std::string Retraining);

  Group &group() { return G; }

  /// Runs the project's build command by the plan that ships. What that plan
  /// wants otherwise is made again, and so is what was built without us.
  Error update();
  /// Whether there is any such file.
  Expected<bool> isOutdated();
  /// Runs a command of the project's that may build more, as its tests do.
  Error buildMore(const ProcessSpec &Command);
  /// Runs the build command once more, and gives a program that it has linked
  /// again although nothing has changed; or "".
  Expected<std::string> findAlwaysLinked();

  /// Limits training builds to the programs and libraries that are \p Loaded
  /// and, with \p Samples by symbol, to the files that have any.
  Error focusOn(const StringSet<> &Loaded, const StringMap<double> &Samples);
  /// This is called before a training build, to do so.
  std::function<Error()> BeforeTrainingBuild;

  /// Calls \p Rewrite for each link that BOLT has yet to rewrite, with the
  /// file to write and the one to read.
  Error forEachBoltInput(
      function_ref<Error(const Artifact &Output, StringRef Linked)> Rewrite);

  /// The paths of all objects, programs and libraries in the user's tree.
  std::vector<std::string> builtFiles();

  Expected<Product> build(const Group &G, Stage Step,
                          StringRef Directory) override;
  Expected<Product> built(StringRef Directory) override;
  Expected<Product> shipped() override;
  std::string description() const override;
  std::vector<std::string> roots(const Group &G,
                                 StringRef Directory) const override;
  bool followsDepfiles() const override { return false; }
  std::string retrainingCommand() const override { return Retraining; }

private:
  /// A link whose output is still in the user's tree, by that file's paths.
  struct LiveLink {
    const BuildStep *Step;
    std::vector<std::string> Places;
  };

  /// Reads the tree, unless no command has run since the last time.
  void survey();
  std::vector<const BuildStep *> compilesOf(ArrayRef<LiveLink> Of);
  std::vector<LiveLink> linksToTrain(const Treatments &T) const;
  bool hasLink(const Treatments &T, StringRef Name) const;
  std::vector<std::string> outdatedFiles(Treatments &T);
  Error runMake();
  Error runFirstMake(const Treatments &T);
  Error replaceOutdatedLinks();
  Product describe(const Treatments &T, ArrayRef<LiveLink> Of);
  Workload locate(Workload W) const;
  Expected<Treatments> treatments(StringRef Directory) const {
    return Treatments::read(G.Directory, Directory);
  }

  Project Commands;
  Workloads Runs;
  std::string Retraining;
  Group G;
  Journal Steps;
  bool IsSurveyed = false;
  std::vector<BuiltFile> Files;
  std::vector<LiveLink> Links;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_INPLACEBUILDER_H
