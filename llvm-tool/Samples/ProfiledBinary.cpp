//===- ProfiledBinary.cpp - A binary that a profile is made for -----------===//

#include "Samples/ProfiledBinary.h"
#include "Binary/PseudoProbes.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<std::unique_ptr<ProfiledBinary>>
ProfiledBinary::open(const BinaryOptions &Opts) {
  auto File = BinaryFile::open(Opts.Path, Opts.DebugPath);
  if (!File)
    return File.takeError();
  Expected<SymbolTable> Symbols = SymbolTable::read(**File);
  if (!Symbols)
    return Symbols.takeError();
  return std::unique_ptr<ProfiledBinary>(
      new ProfiledBinary(Opts, std::move(*File), std::move(*Symbols)));
}

ProfiledBinary::ProfiledBinary(const BinaryOptions &Opts,
                               std::unique_ptr<BinaryFile> Opened,
                               SymbolTable Table)
    : Opts(Opts), File(std::move(Opened)), Symbols(std::move(Table)),
      Instructions(*File, Symbols),
      UsesProbes(!Opts.IgnoreProbes && PseudoProbes::presentIn(*File)),
      IsFlowSensitive(Symbols.findByName("__llvm_fs_discriminator__")) {}

ProfiledBinary::~ProfiledBinary() = default;

DebugInfo &ProfiledBinary::debugInfo() {
  return Debug ? *Debug : Debug.emplace(*File, Opts.PackagePath);
}

FunctionTable &ProfiledBinary::functions() {
  if (!Functions)
    Functions.emplace(debugInfo(), Symbols, UsesProbes && Opts.TrustSymbols);
  return *Functions;
}

Error ProfiledBinary::decodeProbes(ArrayRef<const ProfiledFunction *> Wanted) {
  PseudoProbes::Selection Selection;
  for (const ProfiledFunction *F : Wanted) {
    Selection.Functions.insert(MD5Hash(F->Name));
    for (StringRef Name : functions().otherNames(*F))
      Selection.Functions.insert(MD5Hash(Name));
    for (const AddressRange &Part : F->Parts)
      append_range(Selection.Symbols,
                   Symbols.codeIn(Part.start(), Part.start() + 1));
  }
  return PseudoProbes::decode(*File, Selection).moveInto(Probes);
}

/// Where the symbols and DWARF disagree, as with aliases, the probes know which
/// name the compiler will look up.
StringRef ProfiledBinary::nameOf(const FunctionTable::Part &Entry) {
  if (!Probes || functions().otherNames(*Entry.Function).empty())
    return Entry.Function->Name;
  auto Found = Probes->getAddress2ProbesMap().find(Entry.Range.start(),
                                                   Entry.Range.end());
  if (Found.empty())
    return Entry.Function->Name;
  const auto *Node = Found.begin()->get().getInlineTreeNode();
  while (const auto *Caller = PseudoProbes::callerOf(*Node))
    Node = Caller;
  return Probes->describe(*Node).FuncName;
}

StringRef ProfiledBinary::calleeAt(uint64_t Address) {
  if (!File->findCodeSection(Address))
    return "";
  auto [Known, IsNew] = Callees.try_emplace(Address);
  if (IsNew)
    if (const FunctionTable::Part *Part = functions().findPart(Address);
        Part && Part->Range.start() == Address && functions().isEntry(*Part))
      Known->second =
          sampleprof::FunctionSamples::getCanonicalFnName(nameOf(*Part));
  return Known->second;
}

uint32_t ProfiledBinary::baseDiscriminator(uint32_t Discriminator) const {
  return IsFlowSensitive
             ? Discriminator
             : DILocation::getBaseDiscriminatorFromDiscriminator(Discriminator);
}

uint32_t ProfiledBinary::duplicationFactor(uint32_t Discriminator) const {
  return IsFlowSensitive
             ? 1
             : DILocation::getDuplicationFactorFromDiscriminator(Discriminator);
}

void ProfiledBinary::reportProblems() const {
  if (Debug)
    Debug->reportProblems();
}
