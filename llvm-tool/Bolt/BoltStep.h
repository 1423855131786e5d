//===- BoltStep.h - The BOLT step: link, train again, rewrite -------------===//
//
// BOLT's profile is by address, so it must come from the very file that it will
// rewrite. What uses that file in the shipped build may not be built yet, so
// the file stands in for its twin in the training build while training runs
// there.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BOLT_BOLTSTEP_H
#define LLVM_PGO_BOLT_BOLTSTEP_H

#include "Driver/BuildCommand.h"
#include "Driver/Plan.h"
#include "Loop/Group.h"

namespace llvm::pgo {

/// Runs before each build of a group that has BOLT. Brings the training build
/// up to date, and has the group linked again if training would now differ.
Error watchBoltInputs(const Group &G);

/// Keeps the group from being linked again only because runs in the training
/// build \p Trained have written files that their commands name.
Error acceptBoltInputs(const Group &G, const Product &Trained);

/// Trains \p Linked, which is \p Shipped as linked with boltLinkFlags(),
/// rewrites it, checks the result, and replaces the file of \p Shipped with
/// that in one step. The two may be one file. This takes the group's lock, and
/// needs a training build that has a target of the same name.
Error rewriteWithBolt(const Group &G, const Artifact &Shipped,
                      StringRef Linked);

/// Runs \p Command, which writes the file of \p Shipped, and rewrites
/// that. Returns whether the linker succeeded; it has said why not. After any
/// failure the earlier file is as it was.
Expected<bool> linkWithBolt(const Group &G, const Plan &P,
                            const Artifact &Shipped, BuildCommand Command);

} // namespace llvm::pgo

#endif // LLVM_PGO_BOLT_BOLTSTEP_H
