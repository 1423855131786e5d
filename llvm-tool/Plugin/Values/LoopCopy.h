//===- LoopCopy.h - A second copy of a loop, under a condition ------------===//

#ifndef LLVM_PGO_PLUGIN_VALUES_LOOPCOPY_H
#define LLVM_PGO_PLUGIN_VALUES_LOOPCOPY_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm::pgo {

/// Copies the nest \p L, which is in simplified and LCSSA form. The copy runs
/// in its place if \p Condition holds, as it does \p Percent of the time. \p
/// Map gets the copy of each value. The analyses are stale afterwards.
Loop *copyLoopIf(Loop &L, Value *Condition, unsigned Percent,
                 ValueToValueMapTy &Map, LoopInfo &Loops, DominatorTree &Tree);

/// Folds what \p L computes from \p Known, which has the value \p Is there.
void propagateInto(Loop &L, Value *Known, Constant *Is);

/// Makes \p L, whose only exit is at its latch, end after \p Trips trips.
void setTripCount(Loop &L, unsigned Trips);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_VALUES_LOOPCOPY_H
