//===- LowerCounters.cpp - Counting without atomic instructions -----------===//
//
// Each update becomes a plain addition to the block of the running thread, at a
// bias from the counter. The bias is kept in a register, but not across a call:
// that may return in a forked child, or in a fiber that has moved to another
// thread. So the first update after a call fetches it again:
//
//   first:  if (Record.Threads && *Record.Threads == thread pointer)
//             Counter[Bias = Record.FirstBias] += Step;
//           else
//             Bias = update(Counter, Step);
//   later:  if (Bias) Counter[Bias] += Step; else Bias = update(Counter, Step);
//
// These are assembly, as branches and calls in the IR would triple the blocks
// that the code generator sees, and give every leaf function a frame. Even so
// they take long to compile, so a cold update is a plain call.
// Runtime/CounterHooks.h has the runtime's side.
//
//===----------------------------------------------------------------------===//

#include "Plugin/CounterPasses.h"
#include "Plugin/CounterUpdates.h"
#include "Runtime/CounterHooks.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// The operands are the new bias, the counter and the step. A later update also
/// takes the old bias, in the register of the new.
struct Sequences {
  StringLiteral First, Later, Add, Constraints, Clobbers;
};

struct BlockUpdates {
  /// Each update, and whether a call comes between it and the one before.
  SmallVector<std::pair<AtomicRMWInst *, bool>, 2> Updates;
  bool EndsInCall = false;
  bool StartsWithBias = true;

  bool endsWithBias() const {
    return !EndsInCall && (StartsWithBias || !Updates.empty());
  }
};
} // namespace

// Labels are named, as a project's own assembly may refer to numbers across an
// update. The call is out of line, in a subsection, and skips the red zone.
static constexpr Sequences X86 = {
    "mov " COUNTER_RECORD "+8(%rip), $0; test $0, $0; jz .Lslow${:uid};"
    "mov ($0), $0; cmp %fs:0, $0; jne .Lslow${:uid};"
    "mov " COUNTER_RECORD "+16(%rip), $0;",
    "test $0, $0; jz .Lslow${:uid};",
    "addq $2, ($1,$0); .Ldone${:uid}: .subsection 1; .Lslow${:uid}:"
    "add $$-128, %rsp; pushq $2; push $1; call " COUNTER_UPDATE_HOOK ";"
    "pop $0; add $$136, %rsp; jmp .Ldone${:uid}; .previous",
    "=&r,r,er", "~{flags}"};

// Here a conditional branch might not reach the end of the section.
static constexpr Sequences AArch64 = {
    "adrp $0, " COUNTER_RECORD "+8\nldr $0, [$0, :lo12:" COUNTER_RECORD "+8]\n"
    "cbz $0, .Lslow${:uid}\nldp x14, $0, [$0]\nmrs x15, tpidr_el0\n"
    "cmp x14, x15\nb.eq .Lfast${:uid}\n",
    "cbnz $0, .Lfast${:uid}\n",
    ".Lslow${:uid}: mov x14, $1\nmov x15, $2\nbl " COUNTER_UPDATE_HOOK "\n"
    "mov $0, x14\nb .Ldone${:uid}\n"
    ".Lfast${:uid}: ldr x14, [$1, $0]\nadd x14, x14, $2\nstr x14, [$1, $0]\n"
    ".Ldone${:uid}:",
    "=&r,r,r", "~{x14},~{x15},~{x16},~{x17},~{lr},~{cc}"};

/// Returns the new bias. \p Bias is null for a first update.
static CallInst *emitUpdate(AtomicRMWInst &Update, Value *Bias) {
  const Sequences &S =
      Update.getModule()->getTargetTriple().isAArch64() ? AArch64 : X86;
  IRBuilder<> Builder(&Update);
  SmallVector<Value *, 3> Operands = {Update.getPointerOperand(),
                                      Update.getValOperand()};
  if (Bias)
    Operands.push_back(Bias);
  auto *Type = FunctionType::get(
      Builder.getInt64Ty(),
      map_to_vector(Operands, std::mem_fn(&Value::getType)), false);
  CallInst *Call = Builder.CreateCall(
      InlineAsm::get(Type, ((Bias ? S.Later : S.First) + S.Add).str(),
                     (S.Constraints + (Bias ? ",0," : ",") + S.Clobbers).str(),
                     /*hasSideEffects=*/true),
      Operands);
  Call->setDoesNotThrow();
  Call->setOnlyAccessesInaccessibleMemory();
  Call->setNoSanitizeMetadata();
  Update.eraseFromParent();
  return Call;
}

static void emitColdUpdate(AtomicRMWInst &Update) {
  IRBuilder<> Builder(&Update);
  FunctionCallee Hook = Update.getModule()->getOrInsertFunction(
      COUNTER_COLD_HOOK, Builder.getVoidTy(), Builder.getPtrTy(),
      Builder.getInt64Ty());
  auto *Declaration = cast<Function>(Hook.getCallee());
  Declaration->setVisibility(GlobalValue::HiddenVisibility);
  Declaration->setCallingConv(CallingConv::PreserveMost);
  Declaration->setDoesNotThrow();
  Builder
      .CreateCall(Hook, {Update.getPointerOperand(), Update.getValOperand()})
      ->setCallingConv(CallingConv::PreserveMost);
  Update.eraseFromParent();
}

/// Also joins the updates of one counter, which inlining and unrolling repeat.
static BlockUpdates collectUpdates(BasicBlock &Block) {
  BlockUpdates Result;
  SmallDenseMap<Value *, AtomicRMWInst *> Earlier;
  for (Instruction &I : make_early_inc_range(Block)) {
    AtomicRMWInst *Update = asCounterUpdate(I);
    if (!Update) {
      Result.EndsInCall |= mayLeaveThread(I);
      if (Result.EndsInCall || I.isVolatile() || I.isAtomic())
        Earlier.clear();
      continue;
    }
    auto *Step = dyn_cast<ConstantInt>(Update->getValOperand());
    // LLVM spells an addition of 0 as an 'or'.
    if (Step && Step->isZero()) {
      Update->eraseFromParent();
      continue;
    }
    if (Step) {
      auto [It, IsNew] =
          Earlier.try_emplace(Update->getPointerOperand(), Update);
      if (!IsNew) {
        Use &Sum = It->second->getOperandUse(1);
        Sum = ConstantExpr::getAdd(cast<Constant>(Sum), Step);
        Update->eraseFromParent();
        continue;
      }
    }
    Result.Updates.emplace_back(Update,
                                std::exchange(Result.EndsInCall, false));
  }
  return Result;
}

static bool lowerFunction(Function &F, FunctionAnalysisManager &FAM) {
  if (none_of(instructions(F), asCounterUpdate))
    return false;
  ColdBlocks Cold(F, FAM);
  DenseMap<BasicBlock *, BlockUpdates> Blocks;
  SmallVector<BasicBlock *> WithoutBias;
  for (BasicBlock &Block : F) {
    BlockUpdates &Info = Blocks[&Block] = collectUpdates(Block);
    if (!Info.Updates.empty() && Cold.contains(Block))
      for (auto [Update, FollowsCall] : std::exchange(Info.Updates, {})) {
        emitColdUpdate(*Update);
        Info.EndsInCall |= FollowsCall;
      }
    Info.StartsWithBias = !pred_empty(&Block);
    if (!Info.endsWithBias())
      WithoutBias.push_back(&Block);
  }
  while (!WithoutBias.empty())
    for (BasicBlock *Next : successors(WithoutBias.pop_back_val())) {
      BlockUpdates &Info = Blocks[Next];
      if (std::exchange(Info.StartsWithBias, false) && !Info.endsWithBias())
        WithoutBias.push_back(Next);
    }

  SSAUpdater Biases;
  Type *Int64 = Type::getInt64Ty(F.getContext());
  Biases.Initialize(Int64, "bias");
  Value *Incoming = PoisonValue::get(Int64);
  SmallVector<CallInst *> Pending;
  for (BasicBlock &Block : F) {
    const BlockUpdates &Info = Blocks[&Block];
    Value *Bias = Info.StartsWithBias ? Incoming : nullptr;
    for (auto [Update, FollowsCall] : Info.Updates) {
      CallInst *Call = emitUpdate(*Update, FollowsCall ? nullptr : Bias);
      if (!FollowsCall && Bias == Incoming)
        Pending.push_back(Call);
      Bias = Call;
    }
    if (!Info.Updates.empty())
      Biases.AddAvailableValue(&Block, Bias);
  }
  for (CallInst *Call : Pending)
    Biases.RewriteUse(Call->getArgOperandUse(2));
  return true;
}

bool pgo::lowerCounters(Module &M, FunctionAnalysisManager &FAM) {
  bool Changed = false;
  for (Function &F : M) {
    Changed |= takeOverUpdates(F);
    Changed |= lowerFunction(F, FAM);
  }
  // Without updates, this may be bitcode that a linker is yet to instrument.
  const GlobalVariable *Bias =
      M.getNamedGlobal(getInstrProfCounterBiasVarName());
  if (!Changed || (Bias && any_of(Bias->users(), IsaPred<Instruction>)))
    return Changed;
  constexpr StringLiteral Hook = "instrument-function-entry-inlined";
  for (Function &F : M)
    if (F.getFnAttribute(Hook).getValueAsString() == COUNTER_ENTRY_HOOK)
      F.removeFnAttr(Hook);
  return true;
}
