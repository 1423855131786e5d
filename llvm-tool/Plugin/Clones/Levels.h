//===- Levels.h - The levels of x86-64, and finding the CPU's -------------===//

#ifndef LLVM_PGO_PLUGIN_CLONES_LEVELS_H
#define LLVM_PGO_PLUGIN_CLONES_LEVELS_H

#include "llvm/IR/Function.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

/// The microarchitecture levels of the x86-64 psABI that code is cloned for.
/// V1 stands for whatever the project compiles for.
enum class Level : uint8_t { V1 = 1, V3 = 3, V4 = 4 };

/// Copies \p F into its module, as a function that may use the instructions of
/// \p For. Nothing is inlined into the copy later, and it fuses no arithmetic.
Function *cloneFor(Level For, Function &F, FunctionAnalysisManager &FAM);

/// A byte that is 0 until detectorFor() has stored the CPU's Level in it.
GlobalVariable &cpuLevelOf(Module &M);

/// A function without arguments that keeps all registers. There is one in each
/// module, which is hardened as its first \p Caller is.
Function &detectorFor(Function &Caller);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_CLONES_LEVELS_H
