//===- Flatten.h - Making one block of code that branches -----------------===//

#ifndef LLVM_PGO_PLUGIN_BRANCHES_FLATTEN_H
#define LLVM_PGO_PLUGIN_BRANCHES_FLATTEN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/IR/BasicBlock.h"

namespace llvm::pgo {

/// Whether \p BB can be made to run, to no effect, where it now does not.
bool canFlatten(const BasicBlock &BB);

/// Moves the code of \p Blocks into the first of them, and deletes the others.
/// Those pass canFlatten, and each comes after all its predecessors. \p Exits
/// are the one or two blocks to which they branch besides, the first of them in
/// the share \p ToFirst of all runs.
void flatten(ArrayRef<BasicBlock *> Blocks, ArrayRef<BasicBlock *> Exits,
             double ToFirst);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_BRANCHES_FLATTEN_H
