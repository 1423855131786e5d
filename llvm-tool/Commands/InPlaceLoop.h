//===- InPlaceLoop.h - The loop, on a build in place ----------------------===//
//
// CMake runs the loop's steps from its build. For any other build system they
// are run from here, around the project's own build command.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_COMMANDS_INPLACELOOP_H
#define LLVM_PGO_COMMANDS_INPLACELOOP_H

#include "Builders/InPlace/Compilers.h"
#include "Builders/InPlace/InPlaceBuilder.h"
#include "Commands/GroupSteps.h"

namespace llvm::pgo {

struct InPlaceRequest {
  Project Commands;
  Compilers Clang;
  Policy Wanted;
  Workloads Runs;
  /// Its targets, what it excludes, and whether it replaces other compilers.
  Settings Given;
  /// The command that trains again.
  std::string Retraining;
  Forced Force = Forced::Nothing;
  bool Compares = false, Reports = false;
};

/// Builds, trains if that is due, and leaves the optimized build in the tree.
Error buildInPlace(const InPlaceRequest &Request);

/// Only writes the shims and the plan, for a build that the user runs. Returns
/// a digest of the plan.
Expected<std::string> planInPlace(const InPlaceRequest &Request, bool IsPlain);

} // namespace llvm::pgo

#endif // LLVM_PGO_COMMANDS_INPLACELOOP_H
