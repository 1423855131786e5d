//===- LoopKeys.cpp - Telling a loop again in another build ---------------===//

#include "Plugin/Values/LoopKeys.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::pgo;

/// It goes on the terminator of the loop's header.
static constexpr StringLiteral KeyKind = "llvm-pgo.loop";

void pgo::putLoopKeys(Function &F, FunctionAnalysisManager &FAM) {
  size_t NumBlocks = F.size();
  if (NumBlocks == 1)
    return;
  LLVMContext &Context = F.getContext();
  unsigned Kind = Context.getMDKindID(KeyKind);
  auto &Loops = FAM.getResult<LoopAnalysis>(F);
  for (auto [Index, Block] : enumerate(F)) {
    MDNode *Node = nullptr;
    if (Loops.isLoopHeader(&Block) && Loops[&Block]->isInnermost()) {
      uint64_t Key = MD5Hash(
          formatv("{0} {1}/{2}", getIRPGOFuncName(F), Index, NumBlocks).str());
      MDBuilder Builder(Context);
      Node = MDNode::get(Context,
                         {Builder.createConstant(
                              ConstantInt::get(Type::getInt64Ty(Context), Key)),
                          Builder.createConstant(ConstantInt::getBool(
                              Context, Loops[&Block]->isRotatedForm()))});
    }
    Block.getTerminator()->setMetadata(Kind, Node);
  }
}

SmallVector<KeyedLoop> pgo::takeLoopKeys(Function &F,
                                         FunctionAnalysisManager &FAM) {
  unsigned Kind = F.getContext().getMDKindID(KeyKind);
  SmallVector<KeyedLoop> Found;
  for (BasicBlock &Block : F) {
    MDNode *Node = Block.getTerminator()->getMetadata(Kind);
    if (!Node)
      continue;
    Block.getTerminator()->setMetadata(Kind, nullptr);
    // Inlining may have split the header.
    Loop *L = FAM.getResult<LoopAnalysis>(F).getLoopFor(&Block);
    auto At = [&](unsigned I) {
      return mdconst::extract<ConstantInt>(Node->getOperand(I));
    };
    if (L && L->isInnermost())
      Found.push_back({L, At(0)->getZExtValue(), At(1)->isOne()});
  }
  return Found;
}
