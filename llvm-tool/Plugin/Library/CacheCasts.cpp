//===- CacheCasts.cpp - Remembering what dynamic_cast found ---------------===//
//
// A dynamic_cast walks the bases of the object's class, and compares their
// names. How far it moves the pointer depends only on the object's vtable, so a
// hot cast gets a table of the distances that it has found.
//
// An entry is one atomic word, with a vtable's address and its distance. It is
// never replaced, so threads do not contend for it. Only vtables in the table's
// own executable or shared library are entered: any other might be unloaded,
// and its address be given to another class.
//
//===----------------------------------------------------------------------===//

#include "Plugin/HotCode.h"
#include "Plugin/Library/Callees.h"
#include "Plugin/Library/FlowBuilder.h"
#include "Plugin/Library/Results.h"
#include "Plugin/Passes.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr uint64_t Entries = 128, DistanceBits = 16;
/// Stands for the distance of a cast that fails.
static constexpr int64_t Failed = INT16_MIN;

/// The linker's symbol for the first byte of this executable or library. It is
/// null under a linker script that leaves the headers out.
static Constant *imageStart(Module &M) {
  constexpr StringLiteral Name = "__ehdr_start";
  Type *Byte = Type::getInt8Ty(M.getContext());
  return M.getOrInsertGlobal(Name, Byte, [&] {
    auto *Start =
        new GlobalVariable(M, Byte, /*isConstant=*/true,
                           GlobalValue::ExternalWeakLinkage, nullptr, Name);
    Start->setVisibility(GlobalValue::HiddenVisibility);
    return Start;
  });
}

/// After \p Cast, writes what it found to \p Slot if the \p Old entry is empty.
static void remember(CallInst &Cast, Value *Vtable, Value *Slot, Value *Old) {
  Instruction *After = Cast.getNextNode();
  FlowBuilder B(After);
  B.SetCurrentDebugLocation(Cast.getDebugLoc());
  Type *Word = B.getInt64Ty();
  Value *Fails = B.CreateIsNull(&Cast);
  Value *Distance =
      B.CreatePtrDiff(B.getInt8Ty(), &Cast, Cast.getArgOperand(0));
  Value *IsShort = B.CreateICmpULT(
      B.CreateBinaryIntrinsic(Intrinsic::abs, Distance, B.getFalse()),
      B.getInt64(-Failed));
  Value *Start = B.CreatePtrToInt(imageStart(B.module()), Word);
  // Vtables lie before the table, which is among the zeroed data.
  Value *Conditions[] = {
      B.CreateIsNull(Old),
      B.CreateIsNotNull(Start),
      B.CreateICmpUGT(Vtable, Start),
      B.CreateICmpULT(Vtable, B.CreatePtrToInt(Slot, Word)),
      B.CreateIsNull(B.CreateLShr(Vtable, 64 - DistanceBits)),
      B.CreateOr(Fails, IsShort)};
  B.SetInsertPoint(SplitBlockAndInsertIfThen(
      B.CreateAnd(Conditions), After, /*Unreachable=*/false,
      MDBuilder(B.getContext()).createUnlikelyBranchWeights()));
  Value *Key = B.CreateShl(Vtable, DistanceBits);
  Value *Found = B.CreateSelect(Fails, B.getInt64(Failed), Distance);
  B.storeShared(B.CreateOr(B.CreateAnd(Found, UINT16_MAX), Key), Slot);
}

static StringRef cacheCast(Instruction &I, FunctionAnalysisManager &) {
  auto *Cast = dyn_cast<CallInst>(&I);
  Module &M = *I.getModule();
  // The optimizer may have merged two casts into one call.
  if (!Cast || libraryCallee(I) != "__dynamic_cast" ||
      !hasSignature(*Cast->getCalledFunction(), "ppppl") ||
      !all_of(drop_begin(Cast->args()), IsaPred<Constant>) ||
      !M.getTargetTriple().isOSBinFormatELF())
    return "";
  Odds OfFailing = chanceOfZero(*Cast);
  FastPath B(I);
  Type *Word = B.getInt64Ty(), *Array = ArrayType::get(Word, Entries);
  auto *Table = new GlobalVariable(M, Array, /*isConstant=*/false,
                                   GlobalValue::InternalLinkage,
                                   Constant::getNullValue(Array), "cast_cache");
  Value *Object = Cast->getArgOperand(0);
  Value *Vtable = B.CreatePtrToInt(B.CreateLoad(B.getPtrTy(), Object), Word);
  Value *Slot = B.CreatePtrAdd(Table, B.CreateAnd(Vtable, (Entries - 1) * 8));
  Value *Entry = B.loadShared(Word, Slot);
  B.require(B.CreateICmpEQ(B.CreateLShr(Entry, DistanceBits), Vtable), 99);
  Value *Distance =
      B.CreateSExt(B.CreateTrunc(Entry, B.getIntNTy(DistanceBits)), Word);
  Value *Fails = B.CreateICmpEQ(Distance, B.getInt64(Failed));
  Value *Found = B.CreateSelect(Fails, Constant::getNullValue(I.getType()),
                                B.CreatePtrAdd(Object, Distance));
  setBranchWeights(*cast<Instruction>(Found),
                   {OfFailing.For, OfFailing.Against}, /*IsExpected=*/false);
  B.finish(Found);
  remember(*Cast, Vtable, Slot, Entry);
  // The function may have been known to write nothing.
  I.getFunction()->removeFnAttr(Attribute::Memory);
  return "results of a dynamic_cast cached";
}

PreservedAnalyses pgo::cacheCasts(Module &M, ModuleAnalysisManager &MAM) {
  return rewriteHotCode(M, MAM, "cache-casts", cacheCast);
}
