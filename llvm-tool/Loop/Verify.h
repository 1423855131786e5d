//===- Verify.h - Running the training on the finished program ------------===//
//
// This catches a fault of the compiler or of our passes, and a project's own
// undefined behaviour, which inlining exposes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_LOOP_VERIFY_H
#define LLVM_PGO_LOOP_VERIFY_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// Runs the commands of the training build \p Training on the linked files of
/// \p Finished, a build of the group \p G. Fails if one of them then fails,
/// or prints something else than it repeatably does in training.
Error verifyAgainstTraining(const Group &G, const Product &Finished,
                            const Product &Training);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_VERIFY_H
