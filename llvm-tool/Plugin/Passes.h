//===- Passes.h - The passes of the plug-in -------------------------------===//
//
// Each is described in its own file. They run in clang, never in the linker,
// which only some linkers would allow.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_PASSES_H
#define LLVM_PGO_PLUGIN_PASSES_H

#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

PreservedAnalyses inlineRecursion(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses inlineEarlyExits(Module &M, ModuleAnalysisManager &MAM);

/// These are given an instruction of a hot block, which they may erase. They
/// return what they did, as a remark would put it, or "" if they did nothing.
StringRef addFastPath(Instruction &I, FunctionAnalysisManager &FAM);
StringRef lowerSwitch(Instruction &I, FunctionAnalysisManager &FAM);
StringRef copyByField(Instruction &I, FunctionAnalysisManager &FAM);

/// Whether any branch was named as unpredictable.
bool hasUnpredictableBranches();
PreservedAnalyses markUnpredictable(Function &F, FunctionAnalysisManager &FAM);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_PASSES_H
