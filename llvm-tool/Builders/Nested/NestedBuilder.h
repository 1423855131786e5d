//===- NestedBuilder.h - A CMake project, built again ---------------------===//
//
// In a stage's directory, build/ is its CMake build, and manifest is what that
// build wrote.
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

  Expected<Product> build(const Group &G, Stage Step,
                          StringRef Directory) override;
  Expected<Product> built(StringRef Directory) override;
  Expected<Product> shipped() override { return Outer.Built; }
  std::string description() const override;
  std::vector<std::string> roots(const Group &G,
                                 StringRef Directory) const override;
  bool trainsAnotherProgram() const override {
    return !Outer.CMake.TrainCache.empty();
  }
  std::string retrainingCommand() const override;

private:
  Error configure(Stage Step, StringRef Directory);
  Error compile(Stage Step, StringRef Directory);
  Error runCMake(const Twine &What, StringRef Directory,
                 std::vector<std::string> Args,
                 std::function<void(StringRef)> OnLine = nullptr);

  Manifest Outer;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_NESTEDBUILDER_H
