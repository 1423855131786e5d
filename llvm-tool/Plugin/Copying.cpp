//===- Copying.cpp - Which code may be copied -----------------------------===//

#include "Plugin/Copying.h"
#include "Runtime/CounterHooks.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::hasEntryHook(const Function &F) {
  auto ValueOf = [&](StringRef Kind) {
    return F.getFnAttribute(Kind).getValueAsString();
  };
  // Our own hook is in the second training of mode cs, whose code must have the
  // shape that the optimized code will.
  return ValueOf("function-instrument") == "xray-always" ||
         !is_contained({"", COUNTER_ENTRY_HOOK},
                       ValueOf("instrument-function-entry-inlined")) ||
         any_of(ArrayRef{"fentry-call", "instrument-function-entry",
                         "patchable-function", "patchable-function-entry"},
                [&](StringRef Kind) { return F.hasFnAttribute(Kind); });
}

bool pgo::isCopyable(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (!Call)
    return true;
  // Assembly may define a symbol, which it can do only once.
  if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
    return Asm->getAsmString().empty() && !isa<CallBrInst>(Call);
  switch (Call->getIntrinsicID()) {
  // These tell one frame from another.
  case Intrinsic::addressofreturnaddress:
  case Intrinsic::eh_dwarf_cfa:
  case Intrinsic::eh_return_i32:
  case Intrinsic::eh_return_i64:
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::eh_unwind_init:
  case Intrinsic::frameaddress:
  case Intrinsic::localaddress:
  case Intrinsic::read_register:
  case Intrinsic::read_volatile_register:
  case Intrinsic::returnaddress:
  case Intrinsic::sponentry:
  case Intrinsic::stackaddress:
  // The caller might keep this while its fiber moves to another thread.
  case Intrinsic::threadlocal_address:
    return false;
  default:
    return !Call->cannotDuplicate() && !Call->isMustTailCall() &&
           !Call->hasFnAttr(Attribute::ReturnsTwice);
  }
}
