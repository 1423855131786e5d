//===- Passes.h - The passes of the plug-in -------------------------------===//
//
// Each is described in its own file, and listed in PassRegistry.def. They run
// in clang, never in the linker, which only some linkers would allow.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_PASSES_H
#define LLVM_PGO_PLUGIN_PASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

#define MODULE_PASS(NAME, POSITION, FUNCTION)                                  \
  PreservedAnalyses FUNCTION(Module &M, ModuleAnalysisManager &MAM);
#define FUNCTION_PASS(NAME, POSITION, FUNCTION)                                \
  PreservedAnalyses FUNCTION(Function &F, FunctionAnalysisManager &FAM);
#include "Plugin/PassRegistry.def"

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_PASSES_H
