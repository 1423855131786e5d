//===- CodeHazards.cpp - Code that LTO might change -----------------------===//

#include "Driver/CodeHazards.h"
#include "Driver/InlineAssembly.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace llvm::pgo;

/// libstdc++'s <iostream> has top-level assembly that only declares a symbol.
static bool hasTopLevelAssembly(const Module &M) {
  return any_of(split(M.getModuleInlineAsm(), '\n'), [](StringRef Line) {
    return !Line.trim().empty() &&
           Line.trim() != ".globl _ZSt21ios_base_library_initv";
  });
}

static std::string examineCalls(const Function &F) {
  for (const Instruction &I : instructions(F)) {
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      continue;
    if (const auto *Assembly = dyn_cast<InlineAsm>(Call->getCalledOperand()))
      if (F.hasFnAttribute(Attribute::Naked) ||
          Assembly->getDialect() != InlineAsm::AD_ATT ||
          !isSelfContainedAssembly(Assembly->getAsmString()))
        return "has assembly that is not self-contained";
    if (is_contained({Intrinsic::returnaddress, Intrinsic::frameaddress},
                     Call->getIntrinsicID()) &&
        !F.hasFnAttribute(Attribute::NoInline))
      return "looks at its own stack frame";
  }
  return "";
}

/// A function that only clears the memory it is given is how projects wipe a
/// secret. Inlined, its stores would be dead.
static bool onlyWipes(const Function &F) {
  bool Wipes = false;
  for (const Instruction &I : instructions(F)) {
    const auto *Set = dyn_cast<MemSetInst>(&I);
    if (Set && isa<Argument>(Set->getDest()))
      Wipes |= !isa<Constant>(Set->getLength());
    else if (I.mayWriteToMemory() && !I.isDebugOrPseudoInst())
      return false;
  }
  return Wipes;
}

static std::string examineDefinition(const GlobalObject &Object,
                                     const TargetLibraryInfoImpl &Library) {
  // The order of a section's contents is that of the objects in the link.
  const auto *Variable = dyn_cast<GlobalVariable>(&Object);
  if ((Object.hasSection() && Object.getSection() != ".text.startup") ||
      (Variable && Variable->hasImplicitSection()))
    return "has a section of its own";
  const auto *F = dyn_cast<Function>(&Object);
  if (!F)
    return "";
  // The code generator makes up calls of these after LTO has chosen what stays.
  if (LibFunc Known;
      !F->isDiscardableIfUnused() && Library.getLibFunc(F->getName(), Known))
    return "replaces a function of the system's libraries";
  if (!F->isDiscardableIfUnused() && onlyWipes(*F))
    return "may be there to wipe a secret";
  return examineCalls(*F);
}

using FunctionSet = SetVector<const Function *>;

static void addUsers(FunctionSet &To, const Value &Used) {
  for (const User *U : Used.users()) {
    if (const auto *I = dyn_cast<Instruction>(U))
      To.insert(I->getFunction());
    else if (isa<ConstantExpr, GlobalAlias>(U))
      addUsers(To, *U);
  }
}

/// One of \p Functions, or of their callers, that only LTO lets another file
/// look into. It is no help to forbid inlining, as calls that have no effect
/// are still merged.
static const Function *findExposed(FunctionSet Functions) {
  for (size_t I = 0; I != Functions.size(); ++I) {
    const Function *F = Functions[I];
    if (F->getName() == "main")
      continue;
    if (!F->isDiscardableIfUnused() ||
        (F->hasLocalLinkage() && F->hasAddressTaken()))
      return F;
    addUsers(Functions, *F);
  }
  return nullptr;
}

// The optimizer takes a function to stay on one thread, and so keeps the
// address of a thread's variable across a call in which a fiber moves to
// another. Projects guard against that by taking the address in another file.
// Anything may switch stacks, so such a file always stays apart. Too many
// functions read errno for that: unless they do nothing else, the link decides.
static const Function *findThreadAccessor(const Module &M, TwinTraits &Traits) {
  FunctionSet Accessors, Others;
  for (const GlobalVariable &Variable : M.globals())
    if (Variable.isThreadLocal())
      addUsers(Accessors, Variable);
  for (StringRef Name :
       {"__errno_location", "__h_errno_location", "pthread_self",
        "llvm.thread.pointer", "llvm.thread.pointer.p0"})
    if (const Function *F = M.getFunction(Name))
      addUsers(Others, *F);
  for (const Function *F : Others)
    if (count_if(instructions(F),
                 [](const Instruction &I) { return isa<CallBase>(I); }) == 1)
      Accessors.insert(F);
  Traits.ExposesErrno = findExposed(Others);
  return findExposed(Accessors);
}

static void noteArithmetic(const Module &M, TwinTraits &Traits) {
  auto Fuses = [&](const Function *F) {
    return !M.getTargetTriple().isX86() || F->getFnAttribute("target-features")
                                               .getValueAsString()
                                               .contains("+fma");
  };
  FunctionSet Users;
  for (const Function &F : M) {
    if (F.getIntrinsicID() == Intrinsic::fmuladd)
      addUsers(Users, F);
    Traits.Fuses |= !F.isDeclaration() && Fuses(&F);
    Traits.HasFloatingPoint |=
        any_of(instructions(F), [](const Instruction &I) {
          return I.getType()->isFPOrFPVectorTy();
        });
  }
  Traits.HasUnfused = !all_of(Users, Fuses);
}

static bool onlySetsUpStreams(const Function &F) {
  SmallVector<StringRef> Callees;
  for (const Instruction &I : instructions(F)) {
    if (isa<ReturnInst>(I) || I.isDebugOrPseudoInst())
      continue;
    const auto *Call = dyn_cast<CallBase>(&I);
    if (!Call)
      return false;
    Callees.push_back(Call->getCalledOperand()->getName());
  }
  return equal(Callees,
               ArrayRef<StringRef>{"_ZNSt8ios_base4InitC1Ev", "__cxa_atexit"});
}

/// Returns false if one has a priority, which the link does not look for.
static bool noteConstructors(const Module &M, TwinTraits &Traits) {
  constexpr uint64_t DefaultPriority = 65535;
  for (StringRef Name : {"llvm.global_ctors", "llvm.global_dtors"}) {
    const GlobalVariable *List = M.getNamedGlobal(Name);
    if (!List)
      continue;
    for (const Use &Entry : List->getInitializer()->operands()) {
      const auto *Fields = cast<Constant>(Entry);
      if (Fields->getAggregateElement(0u)->getUniqueInteger() !=
          DefaultPriority)
        return false;
      const auto *F = dyn_cast<Function>(Fields->getAggregateElement(1));
      Traits.Constructors =
          std::max(Traits.Constructors, F && onlySetsUpStreams(*F)
                                            ? TwinTraits::OnlyStreams
                                            : TwinTraits::Others);
    }
  }
  return true;
}

std::string pgo::examineForLTO(MemoryBufferRef Bitcode, TwinTraits &Traits) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> Parsed = parseBitcodeFile(Bitcode, Context);
  if (!Parsed)
    return "its bitcode cannot be read: " + toString(Parsed.takeError());
  const Module &M = **Parsed;
  if (hasTopLevelAssembly(M))
    return "it has top-level assembly";
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  for (const GlobalObject &Object : M.global_objects())
    if (!Object.isDeclaration() && !Object.getName().starts_with("llvm."))
      if (std::string Why = examineDefinition(Object, Library); !Why.empty())
        return (Object.getName() + " " + Why).str();
  if (!M.ifunc_empty())
    return (M.ifunc_begin()->getName() + " is an indirect function").str();
  if (const Function *F = findThreadAccessor(M, Traits))
    return (F->getName() + " reaches a variable of the thread's own").str();
  if (!noteConstructors(M, Traits))
    return "it has a constructor with a priority";
  noteArithmetic(M, Traits);
  for (const GlobalVariable &Variable : M.globals())
    if (Variable.hasExternalLinkage() && Variable.hasInitializer() &&
        Variable.use_empty())
      Traits.UnusedVariables.push_back(
          GlobalValue::dropLLVMManglingEscape(Variable.getName()).str());
  Traits.ModuleName = M.getSourceFileName();
  return "";
}
