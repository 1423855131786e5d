//===- LoopKeys.h - Telling a loop again in another build -----------------===//
//
// A training build and an optimized one have the same code only up to the point
// where counters go in or their profile is read. To change anything earlier
// would change the checksums, and the next extension point comes after the
// inliner, which decides differently in each. So a key is put on each loop
// before that point, as metadata that no pass of LLVM heeds, and is taken off
// at the first chance after it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_VALUES_LOOPKEYS_H
#define LLVM_PGO_PLUGIN_VALUES_LOOPKEYS_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

/// Gives the innermost loops of \p F keys, in place of any that they had. A key
/// depends on the function's name in a profile and on its shape.
void putLoopKeys(Function &F, FunctionAnalysisManager &FAM);

struct KeyedLoop {
  Loop *L;
  uint64_t Key;
  /// Its latch was an exit when it got the key. That edge may be split by now.
  bool TestsLast;
};

/// Removes the keys in \p F, and returns them.
SmallVector<KeyedLoop> takeLoopKeys(Function &F, FunctionAnalysisManager &FAM);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_VALUES_LOOPKEYS_H
