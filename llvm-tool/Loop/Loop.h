//===- Loop.h - Bringing a group's profile up to date ---------------------===//

#ifndef LLVM_PGO_LOOP_LOOP_H
#define LLVM_PGO_LOOP_LOOP_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// Calls \p Work when no other process works on the group. A parallel build may
/// ask for <target> and <target>-pgo-train at once, or link two targets that
/// have BOLT.
Error withLock(const Group &G, function_ref<Error()> Work);

/// Trains, if that is due or if it is to \p Force it. \p Found is the profile,
/// if a search has just trained it.
Error trainIfDue(const Group &G, bool Force, StringRef Found = "");

/// Whether the latest update of the group has brought its training build up to
/// date.
bool isTrainingBuildCurrent(const Group &G);

/// Writes the plan that the shipped build is compiled with.
Error publish(const Group &G);

/// Lends the training build to \p Use, for runs that leave the group's profile
/// as current as it was. With \p Update, it is built first.
Error useTrainingBuild(const Group &G, bool Update,
                       function_ref<Error(const Product &Trained)> Use);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_LOOP_H
