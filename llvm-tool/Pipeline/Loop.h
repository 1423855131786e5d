//===- Loop.h - Bringing a group's profile up to date ---------------------===//

#ifndef LLVM_PGO_PIPELINE_LOOP_H
#define LLVM_PGO_PIPELINE_LOOP_H

#include "Pipeline/Manifest.h"

namespace llvm::pgo {

/// The profile that training leaves.
std::string trainedProfileOf(const Manifest &M);
/// The group's profile: the checked-in one, or else that.
std::string profileOf(const Manifest &M);

/// What to do even though it is not due.
enum class Forced { Nothing, Training, Search };

/// Runs before each build of the group. Searches and trains if that is due, and
/// writes the plan that the group is compiled with.
Error updateProfile(Manifest &M, Forced Wanted);

/// Lends the training build to \p Use, for runs that leave the group's profile
/// as current as it was. With \p Update, it is built first.
Error useTrainingBuild(const Manifest &M, bool Update,
                       function_ref<Error(const Manifest &Nested)> Use);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_LOOP_H
