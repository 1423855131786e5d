//===- FastPaths.cpp - Inline fast paths for library calls ----------------===//
//
// No profile reaches the system's libraries, and for a few bytes the call costs
// more than the work. LLVM specializes a call for single sizes only. Here a hot
// call gets code for a whole class of easy arguments, and remains for the
// others.
//
// A fast path reads nothing outside the objects that the call is given. What it
// branches on is frozen wherever the call would accept an undefined value.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Passes.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// Builds code in front of a call, which becomes the slow path.
class FastPath : public IRBuilder<> {
public:
  explicit FastPath(Instruction &Call);

  /// Takes the slow path unless \p Condition holds, which it is guessed to do
  /// \p Odds times as often as not.
  void require(Value *Condition, uint32_t Odds) { fork(Condition, Odds, Slow); }
  /// Builds \p Then for when \p Condition holds, and goes on for when not.
  void when(Value *Condition, uint32_t Odds, function_ref<void()> Then) {
    BasicBlock *Else = addBlock();
    fork(Condition, Odds, Else);
    Then();
    SetInsertPoint(Else);
  }
  /// Skips the call, which would have returned \p Returned.
  void finish(Value *Returned = nullptr) {
    if (Result)
      Result->addIncoming(Returned, GetInsertBlock());
    CreateBr(Done);
  }

private:
  BasicBlock *addBlock() {
    return BasicBlock::Create(Context, "fast", Slow->getParent(), Slow);
  }
  void fork(Value *Condition, uint32_t Odds, BasicBlock *Else) {
    BasicBlock *Then = addBlock();
    CreateCondBr(Condition, Then, Else,
                 MDBuilder(Context).createBranchWeights(Odds, 1));
    SetInsertPoint(Then);
  }

  BasicBlock *Slow, *Done;
  PHINode *Result = nullptr;
};
} // namespace

FastPath::FastPath(Instruction &Call) : IRBuilder<>(&Call) {
  BasicBlock *Head = Call.getParent();
  Slow = Head->splitBasicBlock(&Call, "slow");
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call)) {
    BasicBlock *Next = Invoke->getNormalDest();
    Done = BasicBlock::Create(Context, "done", Slow->getParent(), Next);
    BranchInst::Create(Next, Done)->setDebugLoc(Call.getDebugLoc());
    Next->replacePhiUsesWith(Slow, Done);
    Invoke->setNormalDest(Done);
  } else {
    Done = Slow->splitBasicBlock(Call.getNextNode(), "done");
  }
  if (!Call.getType()->isVoidTy()) {
    Result = PHINode::Create(Call.getType(), 2, "", Done->begin());
    Call.replaceAllUsesWith(Result);
    Result->addIncoming(&Call, Slow);
  }
  Head->getTerminator()->eraseFromParent();
  SetInsertPoint(Head);
}

static StringRef copyFewBytes(MemTransferInst &Copy) {
  FastPath B(Copy);
  Value *Size = B.CreateZExt(Copy.getLength(), B.getInt64Ty());
  // All loads come first, as the two ranges of a memmove may overlap.
  auto Move = [&](Type *T, ArrayRef<Value *> Offsets) {
    auto Loaded = map_to_vector(Offsets, [&](Value *Offset) {
      return B.CreateAlignedLoad(T, B.CreatePtrAdd(Copy.getRawSource(), Offset),
                                 Align(1));
    });
    for (auto [Offset, V] : zip_equal(Offsets, Loaded))
      B.CreateAlignedStore(V, B.CreatePtrAdd(Copy.getRawDest(), Offset),
                           Align(1));
    B.finish();
  };
  B.require(B.CreateICmpULE(Size, B.getInt64(16)), 4);
  B.when(B.CreateICmpUGE(Size, B.getInt64(4)), 1, [&] {
    // Four words, which overlap, cover each of these sizes with no branch. The
    // inner two are 0, 4 or 8 bytes from either end.
    Value *Last = B.CreateSub(Size, B.getInt64(4));
    Value *Inner = B.CreateLShr(B.CreateAnd(Size, 24), 1);
    Move(B.getInt32Ty(),
         {B.getInt64(0), Inner, B.CreateSub(Last, Inner), Last});
  });
  B.when(B.CreateIsNotNull(Size), 4, [&] {
    Move(B.getInt8Ty(), {B.getInt64(0), B.CreateLShr(Size, 1),
                         B.CreateSub(Size, B.getInt64(1))});
  });
  B.finish();
  return "copies of up to 16 bytes inlined";
}

static StringRef compareFirstByte(CallBase &Call) {
  FastPath B(Call);
  B.require(B.CreateIsNotNull(Call.getArgOperand(2)), 99);
  auto First = [&](unsigned Index) {
    return B.CreateZExt(B.CreateLoad(B.getInt8Ty(), Call.getArgOperand(Index)),
                        Call.getType());
  };
  Value *Left = First(0);
  Value *Difference = B.CreateFreeze(B.CreateSub(Left, First(1)));
  B.require(B.CreateIsNotNull(Difference), 1);
  B.finish(Difference);
  return "comparison of the first byte inlined";
}

/// If \p Size is the distance from \p Text to a pointer that is in bounds of an
/// object, returns the address in that object which the pointer is an offset
/// from.
static Value *startOfRange(Value *Text, Value *Size) {
  using namespace PatternMatch;
  Value *End;
  if (!match(Size,
             m_Sub(m_PtrToInt(m_Value(End)), m_PtrToInt(m_Specific(Text)))))
    return nullptr;
  auto *Offset = dyn_cast<GEPOperator>(End);
  return Offset && Offset->isInBounds() && End->getType() == Text->getType()
             ? Offset->getPointerOperand()
             : nullptr;
}

// memchr stops at a match, so its size may reach beyond the object, and says
// nothing of what can be read. A pointer to the end of the text does.
static StringRef searchFewBytes(CallBase &Call) {
  constexpr uint64_t PageSize = 4096, Width = 16;
  Value *Text = Call.getArgOperand(0), *Size = Call.getArgOperand(2);
  Value *Start = startOfRange(Text, Size);
  if (!Start)
    return "";
  FastPath B(Call);
  Value *Address = B.CreatePtrToInt(Text, B.getInt64Ty());
  // One test does for both ends, as an offset before the start wraps around.
  Value *Offset = B.CreateSub(Address, B.CreatePtrToInt(Start, B.getInt64Ty()));
  Value *Places = B.CreateBinaryIntrinsic(
      Intrinsic::smax,
      B.CreateSub(B.CreateAdd(Offset, Size), B.getInt64(Width - 1)),
      B.getInt64(0));
  B.require(B.CreateICmpULT(Offset, Places), 4);
  // The rest of a mapping may be protected, or lie beyond the end of its file.
  Value *InPage = B.CreateAnd(Address, PageSize - 1);
  B.require(B.CreateICmpULE(InPage, B.getInt64(PageSize - Width)), 99);
  Value *Wanted = B.CreateVectorSplat(
      Width, B.CreateTrunc(Call.getArgOperand(1), B.getInt8Ty()));
  Value *Bytes = B.CreateAlignedLoad(Wanted->getType(), Text, Align(1));
  Value *Matches = B.CreateZExt(
      B.CreateBitCast(B.CreateFreeze(B.CreateICmpEQ(Bytes, Wanted)),
                      B.getInt16Ty()),
      B.getInt64Ty());
  B.require(B.CreateIsNotNull(Matches), 2);
  B.finish(B.CreatePtrAdd(
      Text, B.CreateBinaryIntrinsic(Intrinsic::cttz, Matches, B.getTrue())));
  return "search of the first 16 bytes inlined";
}

// Interpreters keep integers in doubles. fmod is exact, so on positive whole
// numbers it equals the integer remainder, and it leaves errno alone.
static StringRef divideWholeNumbers(Instruction &Call) {
  FastPath B(Call);
  Type *Double = Call.getType();
  Value *Whole[2];
  for (unsigned Index : {0, 1}) {
    Value *V = B.CreateFreeze(Call.getOperand(Index));
    B.require(B.CreateFCmpOGE(V, ConstantFP::get(Double, 1)), 99);
    B.require(B.CreateFCmpOLT(V, ConstantFP::get(Double, 0x1p63)), 99);
    Whole[Index] = B.CreateFPToSI(V, B.getInt64Ty());
    B.require(B.CreateFCmpOEQ(B.CreateSIToFP(Whole[Index], Double), V), 9);
  }
  B.finish(B.CreateSIToFP(B.CreateURem(Whole[0], Whole[1]), Double));
  return "remainder of whole numbers inlined";
}

/// The address of the number of characters that fit into a string itself.
static Constant *localCapacity(Module &M) {
  auto *Capacity = ConstantInt::get(Type::getInt64Ty(M.getContext()), 15);
  auto *Holder = new GlobalVariable(M, Capacity->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, Capacity,
                                    "local_capacity");
  Holder->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  return Holder;
}

// libstdc++ keeps this in its shared library. Its ABI fixes a string's layout:
// the address of the text, the length, and then either the capacity or the text
// itself, with room for 15 characters.
static StringRef appendInPlace(CallBase &Call) {
  FastPath B(Call);
  Value *String = Call.getArgOperand(0), *Added = Call.getArgOperand(2);
  Value *LengthAt = B.CreatePtrAdd(String, B.getInt64(8));
  Value *Local = B.CreatePtrAdd(String, B.getInt64(16));
  Value *Text = B.CreateLoad(B.getPtrTy(), String);
  Value *Length = B.CreateLoad(B.getInt64Ty(), LengthAt);
  // A short text may leave the capacity's bytes uninitialized. Were the load
  // not volatile, the optimizer would read them regardless, and might test
  // them.
  Value *Capacity =
      B.CreateLoad(B.getInt64Ty(),
                   B.CreateSelect(B.CreateICmpEQ(Text, Local),
                                  localCapacity(*Call.getModule()), Local),
                   /*isVolatile=*/true);
  Value *Total = B.CreateAdd(Length, Added);
  B.require(B.CreateICmpULE(Total, Capacity), 9);
  CallInst *Copy = B.CreateMemCpy(B.CreatePtrAdd(Text, Length), Align(1),
                                  Call.getArgOperand(1), Align(1), Added);
  B.CreateStore(Total, LengthAt);
  B.CreateStore(B.getInt8(0), B.CreatePtrAdd(Text, Total));
  B.finish(String);
  if (!isa<Constant>(Added))
    copyFewBytes(*cast<MemTransferInst>(Copy));
  return "appending to a string that has room inlined";
}

/// Whether the system's library provides \p Name, as opposed to the program.
static bool isFromLibrary(LibFunc Name, const TargetLibraryInfo &Library,
                          const Module &M) {
  // This respects -fno-builtin.
  if (!Library.has(Name))
    return false;
  const GlobalValue *Own = M.getNamedValue(Library.getName(Name));
  return !Own || Own->isDeclarationForLinker();
}

/// Elsewhere than on x86 a vector's mask is dear, and memory may be tagged.
static bool hasCheapByteMasks(const Function &F) {
  return F.getParent()->getTargetTriple().isX86() &&
         !F.hasFnAttribute(Attribute::NoImplicitFloat) &&
         !F.getFnAttribute("target-features")
              .getValueAsString()
              .contains("-sse2");
}

static bool isStringAppend(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  Type *Pointer = PointerType::getUnqual(Call.getContext());
  Type *Size = Type::getInt64Ty(Call.getContext());
  return Callee->isDeclaration() &&
         Callee->getName() ==
             "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_"
             "appendEPKcm" &&
         Callee->getFunctionType() ==
             FunctionType::get(Pointer, {Pointer, Pointer, Size}, false);
}

static StringRef addFastPath(Instruction &I, FunctionAnalysisManager &FAM) {
  Function &F = *I.getFunction();
  // On a narrower machine, the arithmetic here would itself call a library.
  if (F.getDataLayout().getPointerSizeInBits() != 64)
    return "";
  const auto &Library = FAM.getResult<TargetLibraryAnalysis>(F);
  auto Has = [&](LibFunc Name) {
    return isFromLibrary(Name, Library, *F.getParent());
  };
  // To convert a fraction raises the inexact flag, which fmod never does.
  bool MayDivide = I.getType()->isDoubleTy() &&
                   !F.hasFnAttribute(Attribute::StrictFP) && Has(LibFunc_fmod);
  if (I.getOpcode() == Instruction::FRem)
    return MayDivide ? divideWholeNumbers(I) : "";

  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || !Call->getCalledFunction() || Call->isMustTailCall() ||
      Call->hasOperandBundles())
    return "";
  if (isStringAppend(*Call))
    return Has(LibFunc_memcpy) ? appendInPlace(*Call) : "";
  if (auto *Copy = dyn_cast<MemTransferInst>(Call)) {
    const Value *Size = Copy->getLength();
    if (!isPlainCopy(*Copy) || Copy->isForceInlined() || isa<Constant>(Size) ||
        Size->getType()->getIntegerBitWidth() > 64 ||
        !Has(isa<MemMoveInst>(Copy) ? LibFunc_memmove : LibFunc_memcpy))
      return "";
    return copyFewBytes(*Copy);
  }

  LibFunc Callee;
  if (!Library.getLibFunc(*Call, Callee) || !Has(Callee))
    return "";
  // The optimizer turns calls of memcmp into calls of bcmp.
  if ((Callee == LibFunc_memcmp || Callee == LibFunc_bcmp) &&
      Has(LibFunc_memcmp) && !isa<Constant>(Call->getArgOperand(2)))
    return compareFirstByte(*Call);
  if (Callee == LibFunc_memchr && hasCheapByteMasks(F))
    return searchFewBytes(*Call);
  if (Callee == LibFunc_fmod && MayDivide)
    return divideWholeNumbers(I);
  return "";
}

PreservedAnalyses pgo::addFastPaths(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "fast-paths", addFastPath);
}
