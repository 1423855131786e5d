//===- PortableNames.cpp - Names that hold in any checkout ----------------===//
//
// A counter profile knows a static function by its file and its name, and a
// sample profile by its name alone. Neither may depend on where the project is
// checked out, so these passes give files and functions names that do not.
//
// ThinLTO identifies every local symbol by its file and its name too, and now
// two modules may agree in both. It keeps such functions apart, as it imports
// one only from the module of its caller. But it takes another module's
// variable for the importer's own, and so never imports it, although it has
// already decided to drop the original. Variables therefore get a suffix, which
// a fat object's machine code loses again, as tools may look for them.
//
//===----------------------------------------------------------------------===//

#include "Plugin/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace llvm::pgo;

static cl::opt<std::string>
    Unit("llvm-pgo-unit", cl::value_desc("name"),
         cl::desc("What counter profiles and ThinLTO call this source file"));
static cl::list<std::string>
    Namesakes("llvm-pgo-namesake", cl::value_desc("symbol"),
              cl::desc("A local function whose name another file uses too"));
static cl::opt<std::string>
    NamesakeSuffix("llvm-pgo-suffix", cl::value_desc("text"),
                   cl::desc("What to append to the name of each namesake"));

namespace {
/// The symbols that a module's assembly may refer to by name.
class AssemblyNames {
public:
  explicit AssemblyNames(const Module &M);

  bool contains(const GlobalValue &GV) const {
    StringRef Name = GlobalValue::dropLLVMManglingEscape(GV.getName());
    // An included file may refer to anything that has a name in the source.
    return Used.contains(&GV) || (!GV.hasPrivateLinkage() &&
                                  (Words.contains(Name.take_while(isInWord)) ||
                                   Words.contains(".include")));
  }

private:
  static bool isInWord(char C) { return isAlnum(C) || C == '_' || C == '.'; }
  void addWords(StringRef Text) {
    while (!Text.empty()) {
      StringRef Word = Text.take_while(isInWord);
      Words.insert(Word);
      Text = Text.substr(Word.size() + 1);
    }
  }

  SmallPtrSet<const GlobalValue *, 8> Used;
  StringSet<> Words;
};
} // namespace

AssemblyNames::AssemblyNames(const Module &M) {
  SmallVector<GlobalValue *> Listed;
  for (bool CompilerUsed : {false, true})
    collectUsedGlobalVariables(M, Listed, CompilerUsed);
  Used.insert_range(Listed);
  addWords(M.getModuleInlineAsm());
  for (const Function &F : M)
    for (const Instruction &I : instructions(F))
      if (const auto *Call = dyn_cast<CallBase>(&I))
        if (const auto *Asm = dyn_cast<InlineAsm>(Call->getCalledOperand()))
          addWords(Asm->getAsmString());
}

PreservedAnalyses pgo::nameUnit(Module &M, ModuleAnalysisManager &) {
  if (!Unit.empty())
    M.setSourceFileName(Unit);
  return PreservedAnalyses::all();
}

static void renameNamesake(Function &F) {
  F.setName(F.getName() + NamesakeSuffix);
  // Otherwise the profile's loader would ignore all that follows a dot.
  F.addFnAttr("sample-profile-suffix-elision-policy", "selected");
  // Lines and probes, inlined or not, are attributed to the linkage name.
  DISubprogram *Definition = F.getSubprogram();
  if (!Definition)
    return;
  MDString *Name = MDString::get(F.getContext(), F.getName());
  Definition->replaceLinkageName(Name);
  if (DISubprogram *Declaration = Definition->getDeclaration())
    Declaration->replaceLinkageName(Name);
}

PreservedAnalyses pgo::nameNamesakes(Module &M, ModuleAnalysisManager &) {
  if (Namesakes.empty())
    return PreservedAnalyses::all();
  if (NamesakeSuffix.empty()) {
    M.getContext().emitError("-llvm-pgo-namesake needs -llvm-pgo-suffix");
    return PreservedAnalyses::all();
  }
  AssemblyNames Fixed(M);
  for (const std::string &Name : Namesakes) {
    Function *F = M.getFunction(Name);
    if (F && F->hasLocalLinkage() && !Fixed.contains(*F))
      renameNamesake(*F);
  }
  return PreservedAnalyses::none();
}

static constexpr StringLiteral SuffixNote = "llvm-pgo.suffix";

/// Depends only on which symbols \p M defines, and so on no path. Two modules
/// that agree in all of those have nothing to import from each other.
static std::string suffixOf(const Module &M) {
  MD5 Hash;
  for (const GlobalValue &GV : M.global_values()) {
    if (GV.isDeclaration())
      continue;
    Hash.update(GV.getName());
    Hash.update(GV.hasLocalLinkage() ? ";" : ",");
  }
  // A demangler accepts a suffix of digits.
  return "." + utostr(Hash.final().low());
}

PreservedAnalyses pgo::nameForThinLTO(Module &M, ModuleAnalysisManager &MAM) {
  // ThinLTO finds a static target of an indirect call only if it calls the file
  // what the profile does.
  if (Unit.empty() &&
      MAM.getResult<ProfileSummaryAnalysis>(M).hasInstrumentationProfile())
    M.setSourceFileName(sys::path::filename(M.getSourceFileName()).str());

  AssemblyNames Fixed(M);
  std::string Suffix = suffixOf(M);
  SmallVector<GlobalValue *> Pinned;
  for (GlobalValue &GV : concat<GlobalValue>(M.globals(), M.aliases())) {
    // ThinLTO moves nothing that has a section or that is marked as used, nor
    // any code that refers to it.
    if (!GV.hasLocalLinkage() || GV.hasSection())
      continue;
    if (Fixed.contains(GV))
      Pinned.push_back(&GV);
    else
      GV.setName((GV.hasName() ? GV.getName() : "anon") + Suffix);
  }
  if (!Pinned.empty())
    appendToCompilerUsed(M, Pinned);
  M.getOrInsertNamedMetadata(SuffixNote)
      ->addOperand(
          MDNode::get(M.getContext(), MDString::get(M.getContext(), Suffix)));
  return PreservedAnalyses::none();
}

PreservedAnalyses pgo::restoreNames(Module &M, ModuleAnalysisManager &) {
  NamedMDNode *Note = M.getNamedMetadata(SuffixNote);
  if (!Note)
    return PreservedAnalyses::all();
  StringRef Suffix =
      cast<MDString>(Note->getOperand(0)->getOperand(0))->getString();
  for (GlobalValue &GV : concat<GlobalValue>(M.globals(), M.aliases()))
    if (StringRef Name = GV.getName(); Name.consume_back(Suffix))
      GV.setName(Name.str());
  Note->eraseFromParent();
  return PreservedAnalyses::none();
}
