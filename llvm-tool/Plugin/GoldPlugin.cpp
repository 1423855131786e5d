//===- GoldPlugin.cpp - The counter passes in GNU ld, gold and mold -------===//
//
// These linkers run LTO through LLVMgold.so, which loads no pass plug-in. So
// this is a plug-in of the linker itself. It shares libLLVM with LLVMgold.so,
// and there puts the passes ahead of each run of the code generator. Where that
// library is not shared, nothing happens, and the updates stay atomic.
//
//===----------------------------------------------------------------------===//

#include "Plugin/CounterPasses.h"
#include "Plugin/CounterUpdates.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"
#include <dlfcn.h>
#include <link.h>

using namespace llvm;
using namespace llvm::pgo;

namespace {
class CounterPasses : public ModulePass {
public:
  explicit CounterPasses(TargetMachine &Target)
      : ModulePass(ID), Target(Target) {}
  StringRef getPassName() const override { return "llvm-pgo counters"; }
  bool runOnModule(Module &M) override;

private:
  static inline char ID;
  TargetMachine &Target;
};

/// An entry of what the linker offers (ld_plugin_tv in binutils' plugin-api.h).
struct Offer {
  enum : int { End = 0, Option = 4 } Tag;
  const char *Text;
};
} // namespace

bool CounterPasses::runOnModule(Module &M) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  PassBuilder Builder(&Target);
  Builder.registerModuleAnalyses(MAM);
  Builder.registerFunctionAnalyses(FAM);
  Builder.registerLoopAnalyses(LAM);
  Builder.crossRegisterProxies(LAM, FAM, CGAM, MAM);

  // The vectorizer has had its turn while the updates were still in the loops.
  FunctionPassManager Vectorize;
  Vectorize.addPass(LoopVectorizePass());
  Vectorize.addPass(InstCombinePass());
  Vectorize.addPass(SimplifyCFGPass());
  for (Function &F : M) {
    if (takeOverUpdates(F) && !F.hasOptNone() && promoteCounters(F, FAM))
      Vectorize.run(F, FAM);
    FAM.clear(F, F.getName());
  }
  return lowerCounters(M, FAM);
}

static bool isGoldLoaded() {
  return dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *) -> int {
        return StringRef(Library->dlpi_name).contains("LLVMgold");
      },
      nullptr);
}

/// The linker gives each -plugin-opt to the plug-in that was named last.
static void passOnOptions(const Offer *Offers) {
  SmallVector<const char *> Options = {"llvm-pgo"};
  for (; Offers->Tag != Offer::End; ++Offers) {
    if (Offers->Tag != Offer::Option)
      continue;
    if (*Offers->Text == '-')
      Options.push_back(Offers->Text);
    else
      errs() << "llvm-pgo: warning: -plugin-opt=" << Offers->Text
             << " has no effect: give it before the flags of llvm-pgo\n";
  }
  if (Options.size() > 1)
    cl::ParseCommandLineOptions(Options.size(), Options.data());
}

/// Returns 0 on success.
extern "C" int onload(Offer *Offers) {
  static RegisterTargetPassConfigCallback Callback(
      [](TargetMachine &Target, PassManagerBase &Passes, TargetPassConfig *) {
        Passes.add(new CounterPasses(Target));
      });
  if (isGoldLoaded()) {
    passOnOptions(Offers);
    return 0;
  }
  // mold loads only the last plug-in, so this one stands in for the other.
  void *Gold = dlopen(LLVM_GOLD_PATH, RTLD_NOW);
  void *Start = Gold ? dlsym(Gold, "onload") : nullptr;
  if (Start)
    return reinterpret_cast<decltype(&onload)>(Start)(Offers);
  errs() << "llvm-pgo: error: " << dlerror() << '\n';
  return 1;
}
