//===- Plugin.cpp - The pass plug-in that clang loads ---------------------===//
//
// All passes but one run once the inliner has done its work on the translation
// unit. Under LTO that is before context-sensitive instrumentation, which then
// gives the code that they add counts of its own.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

static cl::list<std::string> Skipped("llvm-pgo-skip", cl::CommaSeparated,
                                     cl::desc("Rewrites to leave out"));

static constexpr struct {
  const char *Name;
  StringRef (*Apply)(Instruction &, FunctionAnalysisManager &);
} Rewrites[] = {{"fast-paths", addFastPath},
                {"hot-switches", lowerSwitch},
                {"field-copies", copyByField}};

/// Sanitizers check a library call or a copy as a whole.
static bool isSanitized(const Function &F) {
  return any_of(ArrayRef{Attribute::SanitizeAddress,
                         Attribute::SanitizeHWAddress,
                         Attribute::SanitizeMemory, Attribute::SanitizeMemTag,
                         Attribute::SanitizeThread, Attribute::SanitizeType},
                [&](Attribute::AttrKind K) { return F.hasFnAttribute(K); });
}

static bool rewriteFunction(Function &F, ProfileSummaryInfo &PSI,
                            FunctionAnalysisManager &FAM) {
  auto &BFI = FAM.getResult<BlockFrequencyAnalysis>(F);
  SmallVector<Instruction *> Hot;
  for (BasicBlock &BB : F)
    if (PSI.isHotBlock(&BB, &BFI))
      for (Instruction &I : BB)
        if (isa<CallBase, SwitchInst>(I) || I.getOpcode() == Instruction::FRem)
          Hot.push_back(&I);

  bool Changed = false;
  for (Instruction *I : Hot) {
    for (auto [Name, Apply] : Rewrites) {
      if (is_contained(Skipped, Name))
        continue;
      OptimizationRemark Remark(Name, "Rewritten", I);
      StringRef Done = Apply(*I, FAM);
      if (Done.empty())
        continue;
      F.getContext().diagnose(Remark << Done << " in "
                                     << ore::NV("Function", &F));
      FAM.invalidate(F, PreservedAnalyses::none());
      Changed = true;
      break;
    }
  }
  return Changed;
}

static PreservedAnalyses rewriteHotCode(Module &M, ModuleAnalysisManager &MAM) {
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function &F : M)
    if (!F.isDeclaration() && F.hasProfileData() && !F.hasOptSize() &&
        !F.hasOptNone() && !isSanitized(F))
      Changed |= rewriteFunction(F, PSI, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

/// So that a profile is portable, it knows a static function by its file's base
/// name. ThinLTO goes by the whole path, and would find no such target of an
/// indirect call to import. It copes with two files of one name.
static PreservedAnalyses nameAsInProfile(Module &M,
                                         ModuleAnalysisManager &MAM) {
  if (MAM.getResult<ProfileSummaryAnalysis>(M).hasInstrumentationProfile())
    M.setSourceFileName(sys::path::filename(M.getSourceFileName()).str());
  return PreservedAnalyses::all();
}

namespace {
template <auto Run> struct PluginPass : PassInfoMixin<PluginPass<Run>> {
  template <typename Unit, typename Manager>
  static PreservedAnalyses run(Unit &IR, Manager &Analyses) {
    return Run(IR, Analyses);
  }
};
} // namespace

static void registerPasses(PassBuilder &Builder) {
  // A fat object's machine code comes through here a second time.
  Builder.registerOptimizerEarlyEPCallback(
      [Added = false](ModulePassManager &Passes, OptimizationLevel,
                      ThinOrFullLTOPhase Phase) mutable {
        if (std::exchange(Added, true))
          return;
        if (!is_contained(Skipped, "early-exits"))
          Passes.addPass(PluginPass<inlineEarlyExits>());
        Passes.addPass(PluginPass<inlineRecursion>());
        Passes.addPass(PluginPass<rewriteHotCode>());
        if (Phase == ThinOrFullLTOPhase::ThinLTOPreLink)
          Passes.addPass(PluginPass<nameAsInProfile>());
      });
  // Ahead of each SimplifyCFG, which is what turns a branch into a select, and
  // after the profile has been matched against the unchanged function.
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        if (hasUnpredictableBranches())
          Passes.addPass(PluginPass<markUnpredictable>());
      });
}

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "llvm-pgo", "1", registerPasses};
}
