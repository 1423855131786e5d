//===- CounterPasses.h - The passes that make counting cheap --------------===//
//
// Each is described in its own file, and placed by CounterPlugin.cpp.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_COUNTERPASSES_H
#define LLVM_PGO_PLUGIN_COUNTERPASSES_H

#include "llvm/IR/PassManager.h"

namespace llvm::pgo {

/// Returns whether it has changed anything.
bool promoteCounters(Function &F, FunctionAnalysisManager &FAM);
/// Likewise. No counter may be promoted or added afterwards.
bool lowerCounters(Module &M, FunctionAnalysisManager &FAM);
/// Likewise. It must run both before clang's counters go in, and after.
bool countTrips(Function &F, FunctionAnalysisManager &FAM);
/// Likewise. It tells the runtime of the counters that countTrips has added.
bool describeTripCounters(Module &M);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_COUNTERPASSES_H
