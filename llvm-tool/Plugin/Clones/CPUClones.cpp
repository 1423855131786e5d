//===- CPUClones.cpp - Hot functions for newer CPUs -----------------------===//
//
// A hot function that newer instructions would speed up gets a clone for each
// level of x86-64 that pays, and one for any CPU. The function itself keeps its
// symbol, its address and all its callers, and only jumps to the right clone.
// To debuggers and profilers the clones are parts of it, as "f.cold" is of "f".
//
//===----------------------------------------------------------------------===//

#include "Plugin/Clones/Estimate.h"
#include "Plugin/Clones/Safety.h"
#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr char PassName[] = "cpu-clones";

static cl::opt<bool>
    CloneAll("llvm-pgo-clone-all", cl::Hidden,
             cl::desc("Clone each hot function, whether or not that pays"));

/// The share of its work that a clone must save over the one below it.
static double leastShare(Level At) { return At == Level::V3 ? 0.04 : 0.15; }

/// The levels that \p F is worth cloning for, from the highest down.
static SmallVector<Level> levelsThatPay(Function &F, uint64_t TotalCount,
                                        FunctionAnalysisManager &FAM) {
  Level Highest = highestSafeLevel(F, FAM.getResult<TargetLibraryAnalysis>(F));
  if (Highest == Level::V1)
    return {};
  // A count stands for some ten instructions, so this is 0.2% of the program.
  double LeastSaving = double(TotalCount) / 50;
  // Each call has to choose, and can no longer be inlined. Its vectors may also
  // wait for the narrow stores of its caller. This price keeps the choice out
  // of inner loops.
  double Choosing = 60 * double(F.getEntryCount()->getCount());
  double Best = estimateWork(F, Level::V1, FAM);
  SmallVector<Level> Levels;
  for (Level At : {Level::V3, Level::V4}) {
    if (At > Highest)
      break;
    if (!CloneAll) {
      double Limit = Best - std::max(LeastSaving, Best * leastShare(At));
      if (Limit < Choosing)
        break;
      Best = estimateWork(F, At, FAM) + Choosing;
      if (Best > Limit)
        break;
    }
    Levels.insert(Levels.begin(), At);
  }
  return Levels;
}

/// Leaves \p F without blocks, and with all that its callers know it by.
static void eraseBody(Function &F) {
  for (BasicBlock &BB : F)
    BB.dropAllReferences();
  F.erase(F.begin(), F.end());
  F.setPersonalityFn(nullptr);
  F.removeFnAttr(Attribute::Memory);
  F.removeFnAttr(Attribute::InlineHint);
  // Inlined, it would look to a profiler like a copy of the whole function.
  F.addFnAttr(Attribute::NoInline);
}

static BasicBlock *addJump(Function &F, Function &Clone, DebugLoc Position) {
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "jump", &F));
  B.SetCurrentDebugLocation(std::move(Position));
  CallInst *Call =
      B.CreateCall(&Clone, to_vector_of<Value *>(make_pointer_range(F.args())));
  Call->setCallingConv(Clone.getCallingConv());
  Call->setAttributes(Clone.getAttributes().removeFnAttributes(F.getContext()));
  Call->setTailCall();
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
  return B.GetInsertBlock();
}

static void cloneAndDispatch(Function &F, SmallVector<Level> Levels,
                             FunctionAnalysisManager &FAM) {
  Levels.push_back(Level::V1);
  SmallVector<Function *> Clones;
  for (Level At : Levels) {
    Clones.push_back(cloneFor(At, F, FAM));
    Clones.back()->addFnAttr(Attribute::NoInline);
  }
  // A second training on a new CPU would find this clone cold.
  Clones.back()->addFnAttr(Attribute::SkipProfile);
  FAM.clear(F, F.getName());
  eraseBody(F);

  Module &M = *F.getParent();
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(DILocation::get(F.getContext(), 0, 0, Scope));
  auto AddBlock = [&](StringRef Name) {
    return BasicBlock::Create(F.getContext(), Name, &F);
  };
  BasicBlock *Choose = AddBlock("choose");
  B.CreateBr(Choose);
  B.SetInsertPoint(Choose);
  LoadInst *Known = B.CreateLoad(B.getInt8Ty(), &cpuLevelOf(M));
  Known->setAtomic(AtomicOrdering::Monotonic);
  for (auto [At, Clone] : zip_equal(Levels, Clones)) {
    BasicBlock *Jump = addJump(F, *Clone, B.getCurrentDebugLocation());
    BasicBlock *Lower = AddBlock("lower");
    MDBuilder Weights(F.getContext());
    B.CreateCondBr(B.CreateICmpUGE(Known, B.getInt8(static_cast<uint8_t>(At))),
                   Jump, Lower,
                   At == Level::V4 ? Weights.createBranchWeights(1, 1)
                                   : Weights.createLikelyBranchWeights());
    B.SetInsertPoint(Lower);
  }
  Function &Detect = detectorFor(F);
  B.CreateCall(&Detect)->setCallingConv(Detect.getCallingConv());
  B.CreateBr(Choose);
}

PreservedAnalyses pgo::cloneForCPUs(Module &M, ModuleAnalysisManager &MAM) {
  std::unique_ptr<ProfileSummary> Summary(
      ProfileSummary::getFromMD(M.getProfileSummary(/*IsCS=*/false)));
  if (!Summary)
    return PreservedAnalyses::all();
  auto &PSI = MAM.getResult<ProfileSummaryAnalysis>(M);
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  // Samples count each instruction again for every line or probe that it has
  // come from.
  uint64_t TotalCount =
      Summary->getTotalCount() / (PSI.hasSampleProfile() ? 10 : 1);
  bool Changed = false;
  for (Function *F : to_vector(make_pointer_range(M))) {
    if (!mayOptimize(*F) || none_of(*F, [&](const BasicBlock &BB) {
          return PSI.isHotBlock(&BB,
                                &FAM.getResult<BlockFrequencyAnalysis>(*F));
        }))
      continue;
    SmallVector<Level> Levels = levelsThatPay(*F, TotalCount, FAM);
    if (Levels.empty())
      continue;
    for (Level At : reverse(Levels))
      M.getContext().diagnose(OptimizationRemark(PassName, "Cloned", F)
                              << "clone for x86-64-v"
                              << ore::NV("Level", static_cast<int>(At))
                              << " made of " << ore::NV("Function", F));
    cloneAndDispatch(*F, Levels, FAM);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
