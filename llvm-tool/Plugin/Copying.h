//===- Copying.h - Which code may be copied -------------------------------===//

#ifndef LLVM_PGO_PLUGIN_COPYING_H
#define LLVM_PGO_PLUGIN_COPYING_H

#include "llvm/IR/Function.h"

namespace llvm::pgo {

/// Whether a tracer or a patch expects every call to pass through the entry.
bool hasEntryHook(const Function &F);

/// Whether \p I does the same when it is copied into another function.
bool isCopyable(const Instruction &I);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_COPYING_H
