//===- Builder.h - What the loop needs of a build system ------------------===//
//
// The loop writes the driver's plan for a stage, and asks a builder for the
// programs and the workloads of that stage. It knows no build system.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_LOOP_BUILDER_H
#define LLVM_PGO_LOOP_BUILDER_H

#include "Driver/FlagOptions.h"
#include "Loop/Product.h"

namespace llvm::pgo {

class Builder {
public:
  virtual ~Builder() = default;

  /// Brings the build by the plan in \p Directory up to date. This changes
  /// nothing that ships.
  virtual Expected<Product> build(Stage Step, StringRef Directory) = 0;
  /// What the last such build has left.
  virtual Expected<Product> built(StringRef Directory) = 0;
  /// The build that ships, whose plan is in the group's own directory.
  virtual Expected<Product> shipped() = 0;

  /// A stamp's text for all that the build system tells the loop.
  virtual std::string description() const = 0;
  /// The directories that hold the files which the build by the plan in
  /// \p Directory compiles, for Plan::Roots.
  virtual std::vector<std::string> roots(StringRef Directory) const = 0;
  /// Whether training builds have settings that the shipped build has not.
  virtual bool trainsAnotherProgram() const { return false; }
  /// Whether the build system learns from depfiles that a plan has changed.
  virtual bool followsDepfiles() const { return true; }
  /// The command that trains again.
  virtual std::string retrainingCommand() const = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_BUILDER_H
