//===- Callees.cpp - Which calls go to the system's libraries -------------===//

#include "Plugin/Library/Callees.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::isFromLibrary(StringRef Name, const Function &F) {
  const GlobalValue *Own = F.getParent()->getNamedValue(Name);
  return (!Own || Own->isDeclarationForLinker()) &&
         F.getDataLayout().getPointerSizeInBits() == 64 &&
         !F.hasFnAttribute("no-builtins") &&
         !F.hasFnAttribute(("no-builtin-" + Name).str());
}

StringRef pgo::libraryCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (!Callee || Call->isMustTailCall() || Call->hasOperandBundles() ||
      Call->isNoBuiltin() ||
      !isFromLibrary(Callee->getName(), *I.getFunction()))
    return "";
  return Callee->getName();
}

static char letterOf(Type *T) {
  LLVMContext &C = T->getContext();
  const std::pair<Type *, char> Letters[] = {
      {Type::getVoidTy(C), 'v'},  {PointerType::getUnqual(C), 'p'},
      {Type::getFloatTy(C), 'f'}, {Type::getDoubleTy(C), 'd'},
      {Type::getInt8Ty(C), 'c'},  {Type::getInt32Ty(C), 'i'},
      {Type::getInt64Ty(C), 'l'}};
  for (auto [Known, Letter] : Letters)
    if (T == Known)
      return Letter;
  return '?';
}

bool pgo::hasSignature(const Function &F, StringRef Types) {
  return !F.isVarArg() &&
         equal(map_range(F.getFunctionType()->subtypes(), letterOf), Types);
}

bool pgo::hasGlibc(const Module &M) {
  const Triple &Target = M.getTargetTriple();
  return Target.isOSLinux() && Target.isGNUEnvironment() &&
         is_contained({Triple::x86_64, Triple::aarch64}, Target.getArch());
}

bool pgo::hasSSE2(const Function &F) {
  return F.getParent()->getTargetTriple().isX86() &&
         !F.hasFnAttribute(Attribute::NoImplicitFloat) &&
         !F.getFnAttribute("target-features")
              .getValueAsString()
              .contains("-sse2");
}
