//===- HotCode.h - Which code the optimizing passes change ----------------===//

#ifndef LLVM_PGO_PLUGIN_HOTCODE_H
#define LLVM_PGO_PLUGIN_HOTCODE_H

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

/// Whether \p F has a profile, and a body that a pass may make faster.
bool mayOptimize(const Function &F);

/// Whether a sanitizer checks the library calls and copies of \p F as a whole.
bool isSanitized(const Function &F);

/// Is given an instruction, and may erase that or others. Returns what it did,
/// as a remark would put it, or "" if it did nothing.
using Rewrite = StringRef (*)(Instruction &, FunctionAnalysisManager &);

/// Applies \p Apply in the hot blocks of \p M, with remarks of \p Pass.
PreservedAnalyses rewriteHotCode(Module &M, ModuleAnalysisManager &MAM,
                                 const char *Pass, Rewrite Apply);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_HOTCODE_H
