//===- CounterPlugin.cpp - The pass plug-in of training builds ------------===//
//
// It is apart from the other passes, since it also runs where those are not
// wanted, and in linkers. It changes code only once the counters are in place,
// so functions keep the checksums that the optimized build will compute.
//
//===----------------------------------------------------------------------===//

#include "Plugin/CounterPasses.h"
#include "Plugin/CounterUpdates.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace llvm::pgo;

static PreservedAnalyses preservedIf(bool Unchanged) {
  return Unchanged ? PreservedAnalyses::all() : PreservedAnalyses::none();
}

namespace {
struct TakeOverUpdates : PassInfoMixin<TakeOverUpdates> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    return preservedIf(!takeOverUpdates(F));
  }
};

struct CountTrips : PassInfoMixin<CountTrips> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    return preservedIf(!countTrips(F, FAM));
  }
};

struct PromoteCounters : PassInfoMixin<PromoteCounters> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &FAM) {
    return preservedIf(!promoteCounters(F, FAM));
  }
};

struct LowerCounters : PassInfoMixin<LowerCounters> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &MAM) {
    bool Changed = describeTripCounters(M);
    Changed |= lowerCounters(
        M, MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager());
    return preservedIf(!Changed);
  }
  static bool isRequired() { return true; }
};
} // namespace

static void registerPasses(PassBuilder &Builder) {
  // This comes soon after the first counters, and spares the inliner the bias.
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(TakeOverUpdates());
        Passes.addPass(CountTrips());
      });
  Builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(TakeOverUpdates());
        Passes.addPass(PromoteCounters());
      });
  Builder.registerOptimizerLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        Passes.addPass(LowerCounters());
      });
  Builder.registerFullLinkTimeOptimizationLastEPCallback(
      [](ModulePassManager &Passes, OptimizationLevel) {
        Passes.addPass(LowerCounters());
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "llvm-pgo-counters", "1", registerPasses};
}
