//===- SpecializeSorts.cpp - A qsort for each hot comparator --------------===//
//
// qsort calls its comparator through a pointer, and learns the size of the
// elements as it runs. A hot comparator here gets a merge sort of its own, into
// which it is inlined.
//
// The order of elements that compare equal is the library's choice, and shows
// in the output. So ours sorts a copy, and gives up when two elements compare
// equal and yet differ. The library then sorts that array and all later ones.
// Without such a tie, there is only one order.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Inlining.h"
#include "Plugin/Library/Callees.h"
#include "Plugin/Library/FlowBuilder.h"
#include "Plugin/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace llvm::pgo;

/// Gives \p F the processor and the hardening of \p Model.
static void copySettings(const Function &Model, Function &F) {
  for (Attribute A : Model.getAttributes().getFnAttrs())
    if (A.isStringAttribute() ||
        is_contained({Attribute::FnRetThunkExtern, Attribute::NoImplicitFloat,
                      Attribute::NoRedZone, Attribute::NoUnwind,
                      Attribute::SafeStack, Attribute::ShadowCallStack,
                      Attribute::SpeculativeLoadHardening,
                      Attribute::StackProtect, Attribute::StackProtectReq,
                      Attribute::StackProtectStrong, Attribute::UWTable},
                     A.getKindAsEnum()))
      F.addFnAttr(A);
}

/// Starts a function beside \p Compare that takes \p Pointers pointers and a
/// number of elements, and tells whether it has sorted those.
static Function &startFunction(FlowBuilder &B, Function &Compare,
                               StringRef Suffix, unsigned Pointers) {
  SmallVector<Type *> Parameters(Pointers, B.getPtrTy());
  Parameters.push_back(B.getInt64Ty());
  Function &F = *Function::Create(
      FunctionType::get(B.getInt1Ty(), Parameters, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Compare.getName() + Suffix,
      Compare.getParent());
  copySettings(Compare, F);
  B.SetInsertPoint(BasicBlock::Create(B.getContext(), "", &F));
  // A debugger should still find the comparator.
  if (DISubprogram *Own = Compare.getSubprogram()) {
    DIBuilder Debug(B.module(), /*AllowUnresolved=*/false, Own->getUnit());
    F.setSubprogram(Debug.createFunction(
        Own->getFile(), F.getName(), "", Own->getFile(), 0,
        Debug.createSubroutineType(Debug.getOrCreateTypeArray({})), 0,
        DINode::FlagArtificial,
        DISubprogram::toSPFlags(/*IsLocalToUnit=*/true, /*IsDefinition=*/true,
                                /*IsOptimized=*/true)));
    Debug.finalizeSubprogram(F.getSubprogram());
    B.SetCurrentDebugLocation(
        DILocation::get(B.getContext(), 0, 0, F.getSubprogram()));
  }
  return F;
}

static void giveUpIf(FlowBuilder &B, Value *Condition) {
  B.when(Condition, {1, 999}, [&] { B.CreateRet(B.getFalse()); });
}

static Value *element(FlowBuilder &B, Value *At, uint64_t Size) {
  return B.CreateFreeze(
      B.CreateAlignedLoad(B.getIntNTy(8 * Size), At, Align(1)));
}

static void copyElement(FlowBuilder &B, Value *To, Value *From, uint64_t Size) {
  B.CreateMemCpy(To, Align(1), From, Align(1), Size);
}

/// Copies the elements from \p From to \p End, and returns from the function.
static void finishMerge(FlowBuilder &B, uint64_t Size, Value *To, Value *From,
                        Value *End) {
  SmallVector<PHINode *> Places = B.loop({To, From});
  copyElement(B, Places[0], Places[1], Size);
  Value *Next = B.at(Places[1], Size);
  B.repeatIf(B.CreateICmpNE(Next, End), 1, Places,
             {B.at(Places[0], Size), Next});
  B.CreateRet(B.getTrue());
}

/// Merges the runs that meet at \p Middle into \p To, and returns from the
/// function. Unless it \p Branches on the order, it selects by that.
static void merge(FlowBuilder &B, Function &Compare, uint64_t Size, Value *To,
                  Value *Start, Value *Middle, Value *End, bool Branches) {
  SmallVector<PHINode *> Places = B.loop({To, Start, Middle});
  Value *Left = Places[1], *Right = Places[2], *Out = B.at(Places[0], Size);
  Value *Order = B.CreateCall(&Compare, {Left, Right});
  B.onlyIf(B.CreateIsNull(Order), {1, 9}, [&] {
    Value *First = element(B, Left, Size);
    giveUpIf(B, B.CreateICmpNE(First, element(B, Right, Size)));
  });
  auto Take = [&](Value *IsRight) {
    auto Either = [&](Value *IfRight, Value *IfLeft) {
      return B.CreateSelect(IsRight, IfRight, IfLeft);
    };
    copyElement(B, Places[0], Either(Right, Left), Size);
    Value *NextLeft = Either(Left, B.at(Left, Size));
    Value *NextRight = Either(B.at(Right, Size), Right);
    Value *HasLeft = B.CreateICmpNE(NextLeft, Middle);
    Value *HasRight = B.CreateICmpNE(NextRight, End);
    B.repeatIf(Either(HasRight, HasLeft), 7, Places,
               {Out, NextLeft, NextRight});
    finishMerge(B, Size, Out, Either(Left, Right), Either(Middle, End));
  };
  Value *IsRight = B.CreateICmpSGT(Order, B.getInt32(0));
  if (!Branches)
    return Take(IsRight);
  B.when(IsRight, 1, [&] { Take(B.getTrue()); });
  Take(B.getFalse());
}

/// Builds a function that sorts one array into a second, and uses a third. It
/// splits as glibc does, so that even a faulty comparator has the same effect.
static Function &buildMergeSort(Function &Compare, uint64_t Size) {
  FlowBuilder B(Compare.getContext());
  Function &F = startFunction(B, Compare, ".merge", 3);
  F.setEntryCount(Compare.getEntryCount()->getCount() / 4);
  Value *From = F.getArg(0), *To = F.getArg(1), *Spare = F.getArg(2);
  Value *Count = F.getArg(3), *Half = B.CreateLShr(Count, 1);
  Value *Split = B.CreateMul(Half, B.getInt64(Size));
  // Half of all calls would be for one element.
  auto SortPart = [&](Value *Offset, Value *Number) {
    auto Part = [&](Value *Array) { return B.CreatePtrAdd(Array, Offset); };
    Value *Source = Part(From), *Sorted = Part(Spare);
    copyElement(B, Sorted, Source, Size);
    B.onlyIf(B.CreateICmpNE(Number, B.getInt64(1)), 1, [&] {
      giveUpIf(
          B, B.CreateNot(B.CreateCall(&F, {Source, Sorted, Part(To), Number})));
    });
  };
  SortPart(B.getInt64(0), Half);
  SortPart(Split, B.CreateSub(Count, Half));
  Value *Middle = B.CreatePtrAdd(Spare, Split);
  Value *End = B.CreatePtrAdd(Spare, B.CreateMul(Count, B.getInt64(Size)));
  // A branch on the order is often mispredicted. It still wins where the runs
  // hardly overlap, and where it lets the processor follow pointers ahead.
  if (Compare.onlyAccessesArgMemory()) {
    Value *Inside = B.CreatePtrAdd(
        Spare, B.CreateMul(B.CreateLShr(Half, 1), B.getInt64(Size)));
    Value *Overlap = B.CreateICmpSGT(B.CreateCall(&Compare, {Inside, Middle}),
                                     B.getInt32(0));
    Value *IsShort = B.CreateICmpULT(Count, B.getInt64(16));
    B.when(B.CreateOr(IsShort, Overlap), 4, [&] {
      merge(B, Compare, Size, To, Spare, Middle, End, /*Branches=*/false);
    });
  }
  merge(B, Compare, Size, To, Spare, Middle, End, /*Branches=*/true);
  for (CallBase *Call : directCallsOf(Compare))
    if (InlineFunctionInfo Info; Call->getCaller() == &F)
      (void)InlineFunction(*Call, Info, /*MergeAttributes=*/true);
  return F;
}

/// Builds a function that sorts an array in place, or leaves it as it is.
static Function &buildSort(Function &Compare, uint64_t Size) {
  // glibc takes as much from the stack.
  constexpr uint64_t StackBytes = 1024, MostBytes = 32 << 20;
  Function &MergeSort = buildMergeSort(Compare, Size);
  FlowBuilder B(Compare.getContext());
  Function &F = startFunction(B, Compare, ".sort", 1);
  F.addFnAttr(Attribute::NoInline);
  Module &M = B.module();
  AllocaInst *Stack = B.CreateAlloca(ArrayType::get(B.getInt8Ty(), StackBytes));
  Stack->setAlignment(Align(16));
  Value *Array = F.getArg(0), *Count = F.getArg(1);
  auto *Tied = new GlobalVariable(M, B.getInt8Ty(), /*isConstant=*/false,
                                  GlobalValue::InternalLinkage, B.getInt8(0),
                                  Compare.getName() + ".tied");
  giveUpIf(B, B.CreateIsNotNull(B.loadShared(B.getInt8Ty(), Tied)));
  giveUpIf(B, B.CreateICmpULT(Count, B.getInt64(2)));
  giveUpIf(B, B.CreateICmpUGT(Count, B.getInt64(MostBytes / Size)));
  Value *Bytes = B.CreateMul(Count, B.getInt64(Size));
  auto SortIn = [&](Value *Room) {
    Value *Done = B.CreateCall(
        &MergeSort, {Array, Room, B.CreatePtrAdd(Room, Bytes), Count});
    B.onlyIf(Done, 999,
             [&] { B.CreateMemCpy(Array, Align(1), Room, Align(1), Bytes); });
    B.onlyIf(B.CreateNot(Done), {1, 999},
             [&] { B.storeShared(B.getInt8(1), Tied); });
    return Done;
  };
  Value *Needed = B.CreateShl(Bytes, 1);
  B.when(B.CreateICmpULE(Needed, B.getInt64(StackBytes)), 1,
         [&] { B.CreateRet(SortIn(Stack)); });
  Value *Heap = B.CreateCall(
      M.getOrInsertFunction("malloc", B.getPtrTy(), B.getInt64Ty()), Needed);
  giveUpIf(B, B.CreateIsNull(Heap));
  Value *Done = SortIn(Heap);
  B.CreateCall(M.getOrInsertFunction("free", B.getVoidTy(), B.getPtrTy()),
               Heap);
  B.CreateRet(Done);
  return F;
}

/// Whether \p F can be inlined, and cannot tell how often or on which copies of
/// the elements it is called.
static bool isPlainComparator(const Function &F) {
  constexpr unsigned MostInstructions = 200;
  return F.onlyReadsMemory() && F.doesNotThrow() && !F.isInterposable() &&
         F.getCallingConv() == CallingConv::C && !isSanitized(F) &&
         hasSignature(F, "ipp") &&
         all_of(F.args(), std::mem_fn(&Argument::hasNoCaptureAttr)) &&
         !F.hasFnAttribute(Attribute::NoInline) &&
         !F.hasFnAttribute("warn-stack-size") && hasSmallFrame(F) &&
         F.getInstructionCount() <= MostInstructions &&
         all_of(instructions(F), isCopyable);
}

/// If \p Call is of qsort and can be specialized, returns its elements' size.
static uint64_t elementSize(const CallBase &Call) {
  const Function &Caller = *Call.getCaller();
  if (libraryCallee(Call) != "qsort" || !mayOptimize(Caller) ||
      isSanitized(Caller) || !isFromLibrary("malloc", Caller) ||
      !isFromLibrary("free", Caller) ||
      !hasSignature(*Call.getCalledFunction(), "vpllp"))
    return 0;
  // Larger ones are dear to move, and may need more alignment than malloc's.
  auto *Size = dyn_cast<ConstantInt>(Call.getArgOperand(2));
  return Size && Size->getZExtValue() < 32 ? Size->getZExtValue() : 0;
}

// A sort that takes long is often called once, so its call need not be hot.
static bool specializeFor(Function &Compare, FunctionAnalysisManager &FAM) {
  SmallMapVector<uint64_t, SmallVector<CallBase *>, 1> CallsBySize;
  for (Use &U : Compare.uses())
    if (auto *Call = dyn_cast<CallBase>(U.getUser()))
      if (uint64_t Size = elementSize(*Call); Size && U.getOperandNo() == 3)
        CallsBySize[Size].push_back(Call);
  if (CallsBySize.empty() || !isPlainComparator(Compare))
    return false;
  for (auto &[Size, Calls] : CallsBySize) {
    Function &Sort = buildSort(Compare, Size);
    for (CallBase *Call : Calls) {
      Function &Caller = *Call->getCaller();
      Caller.getContext().diagnose(
          OptimizationRemark("specialize-sorts", "Specialized", Call)
          << "qsort specialized for " << ore::NV("Comparator", &Compare)
          << " in " << ore::NV("Function", &Caller));
      FAM.invalidate(Caller, PreservedAnalyses::none());
      FastPath B(*Call);
      Value *Done =
          B.CreateCall(&Sort, {Call->getArgOperand(0), Call->getArgOperand(1)});
      B.require(Done, 4);
      B.finish();
    }
  }
  return true;
}

PreservedAnalyses pgo::specializeSorts(Module &M, ModuleAnalysisManager &MAM) {
  // Other libraries promise a qsort that takes no memory from the heap.
  if (!hasGlibc(M))
    return PreservedAnalyses::all();
  return forEachHotFunction(M, MAM, specializeFor);
}
