//===- Passes.h - The passes of the plug-in -------------------------------===//
//
// Each is described in its own file, and listed in Plugin.cpp. They run in
// clang, never in the linker, which only some linkers would allow.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_PASSES_H
#define LLVM_PGO_PLUGIN_PASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

PreservedAnalyses nameUnit(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses nameNamesakes(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses nameForThinLTO(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses restoreNames(Module &M, ModuleAnalysisManager &MAM);

PreservedAnalyses inlineEarlyExits(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses inlineRecursion(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses addFastPaths(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses lowerHotSwitches(Module &M, ModuleAnalysisManager &MAM);
PreservedAnalyses copyByField(Module &M, ModuleAnalysisManager &MAM);

PreservedAnalyses markUnpredictable(Function &F, FunctionAnalysisManager &FAM);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_PASSES_H
