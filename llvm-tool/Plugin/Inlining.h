//===- Inlining.h - What the two inlining passes share --------------------===//

#ifndef LLVM_PGO_PLUGIN_INLINING_H
#define LLVM_PGO_PLUGIN_INLINING_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

/// Runs \p Inline, which tells whether it changed anything, on each function of
/// \p M that is entered often and that a copy can stand in for. It may add
/// functions, if it erases them again.
PreservedAnalyses forEachHotFunction(
    Module &M, ModuleAnalysisManager &MAM,
    function_ref<bool(Function &, FunctionAnalysisManager &)> Inline);

/// Whether a tracer or a patch expects every call to pass through the entry.
bool hasEntryHook(const Function &F);

/// Whether \p I does the same when it is copied into another function.
bool isCopyable(const Instruction &I);

/// Whether a copy of \p F adds little to the frame that it is inlined into.
bool hasSmallFrame(const Function &F);

SmallVector<CallBase *> directCallsOf(Function &F);

/// Those that nothing forbids inlining, and whose count is \p Enough.
SmallVector<CallBase *> inlinableCalls(Function &F,
                                       FunctionAnalysisManager &FAM,
                                       function_ref<bool(uint64_t)> Enough);

/// Inlines \p StandIn, which does what their callee does, at \p Calls, and then
/// erases it. Each gets a remark of \p Pass that starts with \p What.
void inlineStandIn(Function *StandIn, ArrayRef<CallBase *> Calls,
                   FunctionAnalysisManager &FAM, const char *Pass,
                   StringRef What);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_INLINING_H
