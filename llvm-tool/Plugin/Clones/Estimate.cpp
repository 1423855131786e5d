//===- Estimate.cpp - What a function would cost at a level ---------------===//
//
// The vectorizers run long after the choice to clone, under LTO even in another
// process. So they are tried here on a copy, whose instructions are then priced
// by the target's cost model and weighed by the profile.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Clones/Estimate.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"
#include "llvm/Transforms/Scalar/LoopRotation.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct IgnoreDiagnostics : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};
} // namespace

static void vectorize(Function &F, FunctionAnalysisManager &FAM) {
  LLVMContext &Context = F.getContext();
  std::unique_ptr<DiagnosticHandler> Handler = Context.getDiagnosticHandler();
  Context.setDiagnosticHandler(std::make_unique<IgnoreDiagnostics>());
  FunctionPassManager Passes;
  Passes.addPass(createFunctionToLoopPassAdaptor(LoopRotatePass()));
  Passes.addPass(LoopVectorizePass());
  Passes.addPass(SimplifyCFGPass());
  Passes.addPass(SLPVectorizerPass());
  Passes.addPass(InstCombinePass());
  Passes.run(F, FAM);
  Context.setDiagnosticHandler(std::move(Handler));
}

/// The vectorizer gives no weights to the narrower loop that takes the rounds
/// which the main one leaves over. It would pass for a long one.
static void weighEpilogues(Function &F, FunctionAnalysisManager &FAM) {
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (BasicBlock *Latch = L->getLoopLatch())
      if (Instruction &Branch = *Latch->getTerminator();
          Branch.getNumSuccessors() == 2 && !hasBranchWeightMD(Branch))
        setBranchWeights(Branch, {1, 1}, /*IsExpected=*/false);
  FAM.invalidate(F, PreservedAnalyses::none());
}

/// The price of arithmetic on one register of floating-point numbers, or 0 if
/// \p I is none. The cost model gives SSE2 the prices of a Pentium 4, but both
/// sides of our comparison run on one CPU.
static unsigned priceOfArithmetic(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  Intrinsic::ID ID = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  if (I.getOpcode() == Instruction::FDiv || ID == Intrinsic::sqrt)
    return 8;
  if (ID == Intrinsic::fmuladd)
    return 2;
  return is_contained({Instruction::FAdd, Instruction::FSub, Instruction::FMul},
                      I.getOpcode());
}

static double priceOf(const Instruction &I, Level At,
                      const TargetTransformInfo &Target) {
  // Without AVX, an operand that is needed again has to be copied first.
  if (unsigned Price = priceOfArithmetic(I))
    return (Price + (At == Level::V1 ? 0.25 : 0)) *
           Target.getNumberOfParts(I.getType());
  // A clone has to call what LTO might have inlined.
  if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
    return At == Level::V1 ? 5 : 10;
  // Without BMI2, the count has to be in CL, and the flags are merged.
  if (I.isShift() && I.getType()->isIntegerTy() &&
      !isa<Constant>(I.getOperand(1)))
    return At == Level::V1 ? 2 : 1;
  InstructionCost Cost =
      Target.getInstructionCost(&I, TargetTransformInfo::TCK_RecipThroughput);
  return Cost.isValid() ? double(Cost.getValue()) : 1;
}

double pgo::estimateWork(Function &F, Level At, FunctionAnalysisManager &FAM) {
  Function &Trial = *cloneFor(At, F, FAM);
  scope_exit Erase([&] {
    FAM.clear(Trial, Trial.getName());
    // The vectorizers have declared intrinsics behind it.
    Module &M = *F.getParent();
    M.getFunctionList().erase(Trial.getIterator(), M.end());
  });
  vectorize(Trial, FAM);
  weighEpilogues(Trial, FAM);
  auto &Counts = FAM.getResult<BlockFrequencyAnalysis>(Trial);
  auto &Target = FAM.getResult<TargetIRAnalysis>(Trial);
  double Work = 0;
  for (BasicBlock &BB : Trial) {
    auto Count = double(Counts.getBlockProfileCount(&BB).value_or(0));
    for (Instruction &I : BB.instructionsWithoutDebug())
      Work += Count * priceOf(I, At, Target);
  }
  return Work;
}
