//===- NestedBuilder.h - A CMake project, built again ---------------------===//
//
// Each stage is built in a mirror of the sources, as NestedTree.h describes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_NESTEDBUILDER_H
#define LLVM_PGO_BUILDERS_NESTED_NESTEDBUILDER_H

#include "Builders/Nested/Manifest.h"
#include "Loop/Builder.h"

namespace llvm::pgo {

class NestedBuilder : public Builder {
public:
  /// Reads the manifest of the build that the user configured.
  static Expected<std::unique_ptr<NestedBuilder>> open(StringRef Path);

  Group &group() { return Outer.Declared; }
  const LinkDuties &links() const { return Outer.Links; }
  /// Runs \p Step, which every build does and which mostly has nothing to do.
  /// Its nested builds need not look at files that they are not known to read.
  Error watching(function_ref<Error()> Step);
  /// Has the next such step look at all files, as any may be the cause.
  void noteFailure();

  Expected<Product> build(Stage Step, StringRef Directory) override;
  Expected<Product> built(StringRef Directory) override;
  Expected<Product> shipped() override { return Outer.Built; }
  std::string description() const override;
  std::vector<std::string> roots(StringRef Directory) const override;
  bool trainsAnotherProgram() const override {
    return !Outer.CMake.TrainCache.empty();
  }
  std::string retrainingCommand() const override;

private:
  Manifest Outer;
  bool TrustsWatch = false;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_NESTEDBUILDER_H
