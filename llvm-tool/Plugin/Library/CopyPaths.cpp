//===- CopyPaths.cpp - Fast paths for memcpy, memmove and memset ----------===//

#include "Plugin/HotCode.h"
#include "Plugin/Library/Callees.h"
#include "Plugin/Library/Paths.h"
#include "Plugin/Library/Sizes.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;
using namespace llvm::pgo;

/// Whether ordinary loads and stores can do what \p Copy does.
static bool isPlainCopy(const MemTransferInst &Copy) {
  return !Copy.isVolatile() && !Copy.hasOperandBundles() &&
         Copy.getSourceAddressSpace() == 0 && Copy.getDestAddressSpace() == 0;
}

static Value *repeatByte(FastPath &B, Value *Byte, Type *T) {
  if (auto *Vector = dyn_cast<VectorType>(T))
    return B.CreateVectorSplat(Vector->getElementCount(), Byte);
  APInt Ones = APInt::getSplat(T->getIntegerBitWidth(), APInt(8, 1));
  return B.CreateMul(B.CreateZExt(Byte, T), B.getInt(Ones));
}

/// Does what \p Copy does to \p Width bytes at each of \p Offsets, and no more.
static void writePieces(FastPath &B, MemIntrinsic &Copy, unsigned Width,
                        ArrayRef<Value *> Offsets) {
  Type *T = B.getIntNTy(8 * Width);
  if (Width > 8)
    T = FixedVectorType::get(B.getInt8Ty(), Width);
  // All loads come first, as the two ranges of a memmove may overlap.
  auto Pieces = map_to_vector(Offsets, [&](Value *Offset) {
    if (auto *Fill = dyn_cast<MemSetInst>(&Copy))
      return repeatByte(B, Fill->getValue(), T);
    return B.loadUnaligned(T, cast<MemTransferInst>(Copy).getRawSource(),
                           Offset);
  });
  for (auto [Offset, Piece] : zip_equal(Offsets, Pieces))
    B.CreateAlignedStore(Piece, B.CreatePtrAdd(Copy.getRawDest(), Offset),
                         Align(1));
  B.finish();
}

/// The function that the back end would call for \p Copy, if ordinary loads and
/// stores can do the same.
static StringRef calleeOf(const MemIntrinsic &Copy) {
  if (const auto *Transfer = dyn_cast<MemTransferInst>(&Copy))
    return !isPlainCopy(*Transfer)  ? ""
           : isa<MemMoveInst>(Copy) ? "memmove"
                                    : "memcpy";
  bool IsPlain = isa<MemSetInst>(Copy) && !Copy.isVolatile() &&
                 !Copy.hasOperandBundles() && Copy.getDestAddressSpace() == 0;
  return IsPlain ? "memset" : "";
}

StringRef pgo::addCopyPath(MemIntrinsic &Copy) {
  const Function &F = *Copy.getFunction();
  Value *Size = Copy.getLength();
  StringRef Callee = calleeOf(Copy);
  if (Callee.empty() || !isFromLibrary(Callee, F) || Copy.isForceInlined() ||
      isa<Constant>(Size) || Size->getType()->getIntegerBitWidth() > 64)
    return "";
  Sizes Seen(Copy, hasSSE2(F) ? 64 : 16);
  if (!Seen.areOftenSmall())
    return "";
  FastPath B(Copy);
  Seen.cover(B, B.CreateZExt(Size, B.getInt64Ty()),
             [&](unsigned Width, ArrayRef<Value *> Offsets) {
               writePieces(B, Copy, Width, Offsets);
             });
  B.finish();
  return Callee == "memset" ? "fills of a few bytes inlined"
                            : "copies of a few bytes inlined";
}
