//===- ProfileFit.h - Whether a trained profile still fits the source -----===//

#ifndef LLVM_PGO_LOOP_PROFILEFIT_H
#define LLVM_PGO_LOOP_PROFILEFIT_H

#include "Driver/Notes.h"
#include "Loop/Group.h"

namespace llvm::pgo {

/// Whether the profile that was trained on the files \p Trained, and for which
/// the shipped build's plan is written, serves for today's sources too. It does
/// not if it is too stale, or if hot files have other options than they had.
Expected<bool> profileStillFits(const Group &G, ArrayRef<Notes> Trained);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_PROFILEFIT_H
