//===- GroupSteps.h - The loop's steps, for any builder -------------------===//

#ifndef LLVM_PGO_COMMANDS_GROUPSTEPS_H
#define LLVM_PGO_COMMANDS_GROUPSTEPS_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// What to do even though it is not due.
enum class Forced { Nothing, Training, Search };

/// Runs before each build of the group. Searches and trains if that is due, and
/// writes the plan that the group is compiled with.
Error updateGroup(Group &G, Forced Wanted);

/// Runs training on the build that ships, unless that has been done.
Error verifyIfDue(const Group &G);

} // namespace llvm::pgo

#endif // LLVM_PGO_COMMANDS_GROUPSTEPS_H
