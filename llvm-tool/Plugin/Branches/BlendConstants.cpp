//===- BlendConstants.cpp - Choosing between two numbers by their bits ----===//
//
// x86 has no conditional move for floating-point numbers, so a select of them
// often ends as a branch: `X < 0 ? -0.5 : 0.5` does wherever the comparisons
// are vectorized and their users are not. Between two constants, it is enough
// to flip the bits in which they differ.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Branches/Predictability.h"
#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::PatternMatch;

static StringRef blend(Instruction &I, FunctionAnalysisManager &FAM) {
  constexpr double MinMissRate = 0.1;
  Type *Number = I.getType();
  Value *Condition;
  const APFloat *True, *False;
  if (!(Number->isFloatTy() || Number->isDoubleTy()) ||
      !match(&I,
             m_Select(m_Value(Condition), m_APFloat(True), m_APFloat(False))) ||
      I.getFunction()->hasFnAttribute(Attribute::StrictFP) ||
      !I.getModule()->getTargetTriple().isX86_64() ||
      outcomesOf(I, FAM).missRate() < MinMissRate)
    return "";
  IRBuilder<> B(&I);
  Constant *Difference =
      B.getInt(True->bitcastToAPInt() ^ False->bitcastToAPInt());
  Type *Integer = Difference->getType();
  Value *Flip =
      B.CreateSelect(Condition, Difference, Constant::getNullValue(Integer));
  // The fence keeps InstCombine from making the old select of this.
  Value *Bits = B.CreateBitCast(
      B.CreateArithmeticFence(ConstantFP::get(Number, *False), Number),
      Integer);
  I.replaceAllUsesWith(B.CreateBitCast(B.CreateXor(Bits, Flip), Number));
  I.eraseFromParent();
  return "constants blended";
}

PreservedAnalyses pgo::blendConstants(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "blend-constants", blend);
}
