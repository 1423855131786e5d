//===- Levels.cpp - The levels of x86-64, and finding the CPU's -----------===//
//
// The program asks the CPU itself, when it first needs to know. So it needs no
// library, constructor or relocation for that, and may ask in any thread, in a
// signal handler and in an ifunc resolver.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Clones/Levels.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::pgo;

// Left out are FMA and F16C, whose results can differ from those of the code
// that they replace, and CMPXCHG16B, which would not take libatomic's locks.
static constexpr StringLiteral V3Features =
    ",+avx,+avx2,+bmi,+bmi2,+lzcnt,+movbe,+popcnt,+sse3,+sse4.1,+sse4.2,+ssse3";
static constexpr StringLiteral V4Features =
    ",+avx512bw,+avx512cd,+avx512dq,+avx512f,+avx512vl";

/// To LLVM, AVX-512 implies FMA.
static void splitMultiplyAdds(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || Call->getIntrinsicID() != Intrinsic::fmuladd)
      continue;
    IRBuilder<> B(Call);
    Value *Product = B.CreateFMul(Call->getOperand(0), Call->getOperand(1));
    Call->replaceAllUsesWith(B.CreateFAdd(Product, Call->getOperand(2)));
    Call->eraseFromParent();
  }
}

static void addFeatures(Level For, Function &F) {
  std::string Features =
      F.getFnAttribute("target-features").getValueAsString().str();
  Features += V3Features;
  if (For == Level::V4) {
    Features += V4Features;
    splitMultiplyAdds(F);
  }
  F.addFnAttr("target-features", StringRef(Features).ltrim(','));
  // What LTO would inline here has not been examined, and may have fast-math.
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && !isa<IntrinsicInst>(I)) {
      Call->removeFnAttr(Attribute::AlwaysInline);
      Call->setIsNoInline();
    }
}

/// The bytes of the widest value that \p L loads or stores, by which the
/// vectorizer chooses how many rounds to do at once.
static uint64_t widestAccess(const Loop &L) {
  uint64_t Bytes = 0;
  for (BasicBlock *BB : L.blocks())
    for (Instruction &I : *BB)
      if (isa<LoadInst, StoreInst>(I))
        Bytes = std::max<uint64_t>(
            Bytes, I.getDataLayout().getTypeStoreSize(getLoadStoreType(&I)));
  return Bytes;
}

/// Whether \p F often runs loops that fill vectors of 128 bits, but hardly two
/// of 256. With those, most of their rounds would be left to scalar code.
static bool hasShortLoops(Function &F, FunctionAnalysisManager &FAM) {
  // With fewer rounds, vectors of either width do little of the work.
  constexpr unsigned LeastRounds = 16;
  auto &Frequencies = FAM.getResult<BlockFrequencyAnalysis>(F);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(F);
  double All = 0, Short = 0;
  for (Loop *L : FAM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (!L->isInnermost() || !SE.hasLoopInvariantBackedgeTakenCount(L))
      continue;
    auto Runs = double(Frequencies.getBlockFreq(L->getHeader()).getFrequency());
    unsigned Rounds = getLoopEstimatedTripCount(L).value_or(0);
    All += Runs;
    if (Rounds >= LeastRounds && Rounds * widestAccess(*L) < 64)
      Short += Runs;
  }
  return Short > All / 10;
}

Function *pgo::cloneFor(Level For, Function &F, FunctionAnalysisManager &FAM) {
  ValueToValueMapTy Copies;
  Function *Clone = CloneFunction(&F, Copies);
  Clone->setName(F.getName() + ".x86_64_v" + Twine(static_cast<int>(For)));
  Clone->setLinkage(GlobalValue::InternalLinkage);
  Clone->setComdat(F.getComdat());
  // The rest tells indirect calls and their profiles which function this is.
  Clone->eraseMetadataIf([](unsigned Kind, MDNode *) {
    return Kind != LLVMContext::MD_dbg && Kind != LLVMContext::MD_prof;
  });
  if (For == Level::V1)
    return Clone;
  addFeatures(For, *Clone);
  // Vectors of 512 bits lower the clock of some CPUs.
  if (!F.hasFnAttribute("prefer-vector-width"))
    Clone->addFnAttr("prefer-vector-width",
                     hasShortLoops(F, FAM) ? "128" : "256");
  return Clone;
}

GlobalVariable &pgo::cpuLevelOf(Module &M) {
  constexpr StringLiteral Name = "llvm_pgo.cpu_level";
  Type *Byte = Type::getInt8Ty(M.getContext());
  return *M.getOrInsertGlobal(Name, Byte, [&] {
    return new GlobalVariable(M, Byte, /*isConstant=*/false,
                              GlobalValue::InternalLinkage,
                              ConstantInt::get(Byte, 0), Name);
  });
}

namespace {
/// Builds a series of tests, each of which returns from the function on
/// failure.
class Detector : public IRBuilder<> {
public:
  enum Register : uint8_t { EAX, EBX, ECX, EDX };

  explicit Detector(Function &F)
      : IRBuilder<>(BasicBlock::Create(F.getContext(), "", &F)) {}

  Value *cpuid(uint32_t Leaf, Register Wanted) {
    return execute("cpuid", Leaf, Wanted);
  }
  /// The kinds of register that the system saves when it switches threads.
  Value *savedState() { return execute("xgetbv", 0, EAX); }

  void require(Value *Condition, Level Otherwise) {
    Function *F = GetInsertBlock()->getParent();
    auto *Has = BasicBlock::Create(Context, "has", F);
    auto *Lacks = BasicBlock::Create(Context, "lacks", F, Has);
    CreateCondBr(Condition, Has, Lacks);
    SetInsertPoint(Lacks);
    finish(Otherwise);
    SetInsertPoint(Has);
  }
  void requireBits(Value *Word, ArrayRef<unsigned> Bits, Level Otherwise) {
    uint32_t Mask = 0;
    for (unsigned Bit : Bits)
      Mask |= 1U << Bit;
    require(CreateICmpEQ(CreateAnd(Word, Mask), getInt32(Mask)), Otherwise);
  }
  void finish(Level Found) {
    CreateStore(getInt8(static_cast<uint8_t>(Found)),
                &cpuLevelOf(*GetInsertBlock()->getModule()))
        ->setAtomic(AtomicOrdering::Monotonic);
    CreateRetVoid();
  }

private:
  Value *execute(StringRef Instruction, uint32_t Input, Register Wanted) {
    Type *Word = getInt32Ty();
    auto *Signature = FunctionType::get(StructType::get(Word, Word, Word, Word),
                                        {Word, Word}, /*isVarArg=*/false);
    auto *Assembly = InlineAsm::get(Signature, Instruction,
                                    "={ax},={bx},={cx},={dx},{ax},{cx}",
                                    /*hasSideEffects=*/true);
    return CreateExtractValue(
        CreateCall(Assembly, {getInt32(Input), getInt32(0)}), Wanted);
  }
};
} // namespace

// The bits are those of Intel's manual, volume 2A, under CPUID.
static void buildDetector(Function &F) {
  Detector B(F);
  B.require(B.CreateICmpUGE(B.cpuid(0, Detector::EAX), B.getInt32(7)),
            Level::V1);
  // SSE3, SSSE3, FMA, SSE4.1, SSE4.2, MOVBE, POPCNT, OSXSAVE, AVX and F16C.
  B.requireBits(B.cpuid(1, Detector::ECX),
                {0, 9, 12, 19, 20, 22, 23, 27, 28, 29}, Level::V1);
  // LZCNT.
  B.requireBits(B.cpuid(0x80000001, Detector::ECX), {5}, Level::V1);
  Value *Extended = B.cpuid(7, Detector::EBX), *State = B.savedState();
  // BMI1, AVX2 and BMI2; and the XMM and YMM registers.
  B.requireBits(Extended, {3, 5, 8}, Level::V1);
  B.requireBits(State, {1, 2}, Level::V1);
  // AVX-512 F, DQ, CD, BW and VL; and the mask and ZMM registers.
  B.requireBits(Extended, {16, 17, 28, 30, 31}, Level::V3);
  B.requireBits(State, {5, 6, 7}, Level::V3);
  B.finish(Level::V4);
}

Function &pgo::detectorFor(Function &Caller) {
  Module &M = *Caller.getParent();
  constexpr StringLiteral Name = "llvm_pgo.detect_cpu";
  if (Function *Existing = M.getFunction(Name))
    return *Existing;
  Function *F = Function::createWithDefaultAttr(
      FunctionType::get(Type::getVoidTy(M.getContext()), /*isVarArg=*/false),
      GlobalValue::InternalLinkage, 0, Name, &M);
  // Its callers then need no frame in which to keep their arguments.
  F->setCallingConv(CallingConv::PreserveAll);
  for (auto Kind : {Attribute::Cold, Attribute::NoInline, Attribute::NoUnwind,
                    Attribute::SkipProfile})
    F->addFnAttr(Kind);
  for (StringRef Kind : {"target-cpu", "target-features"})
    if (Caller.hasFnAttribute(Kind))
      F->addFnAttr(Caller.getFnAttribute(Kind));
  buildDetector(*F);
  return *F;
}
