//===- FieldCopies.cpp - Copying small structures by field ----------------===//
//
// A program sets the tag and the value of a structure, and then copies it. As
// one vector load, the copy cannot take its data from the two narrower stores,
// and waits until they have reached the cache. LLVM splits such a load only if
// the stores are a few instructions away.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct Field {
  uint64_t Offset, Size;
};
} // namespace

/// The fields that \p Copy copies, if each fits a register and they leave no
/// gap. Padding might hold data of the program's, which it expects to be kept.
static SmallVector<Field> fieldsOf(const MemCpyInst &Copy, uint64_t Total) {
  const MDNode *Layout = Copy.getMetadata(LLVMContext::MD_tbaa_struct);
  if (!Layout)
    return {};
  auto Number = [&](unsigned Index) {
    return mdconst::extract<ConstantInt>(Layout->getOperand(Index))
        ->getZExtValue();
  };
  // An atomic load that is misaligned or wider than a register is a call.
  uint64_t Register =
      Copy.getDataLayout().getLargestLegalIntTypeSizeInBits() / 8;
  uint64_t Widest =
      std::min({Copy.getSourceAlign().valueOrOne().value(),
                Copy.getDestAlign().valueOrOne().value(), Register});
  SmallVector<Field> Fields;
  uint64_t End = 0;
  // Each field is an offset, a size and a type.
  for (unsigned Index = 0; Index + 2 < Layout->getNumOperands(); Index += 3) {
    Field F = {Number(Index), Number(Index + 1)};
    if (F.Offset != End || !isPowerOf2_64(F.Size) || F.Size > Widest ||
        F.Offset % F.Size)
      return {};
    Fields.push_back(F);
    End += F.Size;
  }
  return End == Total ? Fields : SmallVector<Field>();
}

static StringRef splitCopy(Instruction &I, FunctionAnalysisManager &) {
  constexpr uint64_t VectorBytes = 16, MaxFields = 4;
  auto *Copy = dyn_cast<MemCpyInst>(&I);
  if (!Copy || !isPlainCopy(*Copy) || Copy->getLengthInBytes() != VectorBytes)
    return "";
  SmallVector<Field> Fields = fieldsOf(*Copy, VectorBytes);
  if (Fields.empty() || Fields.size() > MaxFields)
    return "";

  IRBuilder<> B(Copy);
  auto Loads = map_to_vector(Fields, [&](Field F) {
    LoadInst *Load = B.CreateAlignedLoad(
        B.getIntNTy(8 * F.Size),
        B.CreatePtrAdd(Copy->getRawSource(), B.getInt64(F.Offset)),
        Align(F.Size));
    // The same instruction as a plain load, but no later pass merges it.
    Load->setAtomic(AtomicOrdering::Unordered);
    return Load;
  });
  for (auto [F, Load] : zip_equal(Fields, Loads))
    B.CreateAlignedStore(
        Load, B.CreatePtrAdd(Copy->getRawDest(), B.getInt64(F.Offset)),
        Align(F.Size));
  Copy->eraseFromParent();
  return "structure copied by field";
}

PreservedAnalyses pgo::copyByField(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "field-copies", splitCopy);
}
