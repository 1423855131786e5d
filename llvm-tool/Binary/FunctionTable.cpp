//===- FunctionTable.cpp - Functions as a sample profile sees them --------===//

#include "Binary/FunctionTable.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;
using sampleprof::FunctionSamples;

/// Without what compilers and BOLT append when they split or copy a function.
static StringRef sourceName(const Symbol &S) {
  static constexpr StringRef Suffixes[] = {
      ".cleanup", ".destroy", ".resume", ".cold",       ".warm",
      ".llvm.",   ".part.",   ".isra.",  ".constprop.", ".lto_priv."};
  return FunctionSamples::getCanonicalFnName(withoutCloneSuffix(S.name()),
                                             Suffixes);
}

static uint32_t hashStem(StringRef Name) {
  return xxh3_64bits(Name.split('.').first);
}

const FunctionTable::Part *FunctionTable::findKnown(uint64_t Address) const {
  auto After = Parts.upper_bound(Address);
  if (After == Parts.begin())
    return nullptr;
  const Part &Before = std::prev(After)->second;
  return Before.Range.contains(Address) ? &Before : nullptr;
}

const FunctionTable::Part *FunctionTable::findPart(uint64_t Address) {
  if (const Part *Known = findKnown(Address))
    return Known;
  StringRef Name = addCodeAt(Address, "");
  if (Name.empty())
    return nullptr;
  addNamesakes(Name);
  return findKnown(Address);
}

StringRef FunctionTable::addCodeAt(uint64_t Address, StringRef Name) {
  if (const SourceFunction *Source = Debug.findFunction(Address)) {
    if (Name.empty() || Name == Source->Name)
      for (const AddressRange &Range : Source->Ranges)
        addPart(Source->Name, Range, /*FromSymbols=*/false);
    return Source->Name;
  }
  const Symbol *S = TrustSymbols ? Symbols.findFunction(Address) : nullptr;
  if (!S || S->Address + S->Size <= S->Address)
    return "";
  StringRef Found = sourceName(*S);
  if (Name.empty() || Name == Found)
    addPart(Found, {S->Address, S->Address + S->Size}, /*FromSymbols=*/true);
  return Found;
}

void FunctionTable::addPart(StringRef Name, AddressRange Range,
                            bool FromSymbols) {
  auto [Place, IsNew] = Parts.try_emplace(Range.start());
  if (!IsNew)
    return;
  std::unique_ptr<ProfiledFunction> &F = Functions[Name];
  if (!F)
    F = std::make_unique<ProfiledFunction>();
  F->Name = Name;
  F->Parts.insert(upper_bound(F->Parts, Range), Range);
  F->FromSymbols |= FromSymbols;
  Place->second = {Range, F.get()};
}

void FunctionTable::addNamesakes(StringRef Name) {
  if (Stems.empty()) {
    for (auto [Index, S] : enumerate(Symbols.code()))
      if (S.IsFunction)
        Stems.emplace_back(hashStem(S.name()), Index);
    sort(Stems);
  }
  uint32_t Hash = hashStem(Name);
  for (auto I = lower_bound(Stems, std::pair(Hash, 0U));
       I != Stems.end() && I->first == Hash; ++I) {
    const Symbol &S = Symbols.code()[I->second];
    if (S.name().starts_with(Name))
      addCodeAt(S.Address, Name);
  }
}

std::vector<const ProfiledFunction *> FunctionTable::all() {
  for (const SourceFunction *Source : Debug.allFunctions())
    for (const AddressRange &Range : Source->Ranges)
      addPart(Source->Name, Range, /*FromSymbols=*/false);
  if (TrustSymbols)
    for (const Symbol &S : Symbols.code())
      addCodeAt(S.Address, "");
  std::vector<const ProfiledFunction *> All;
  for (const Part &P : make_second_range(Parts))
    if (P.Range == P.Function->Parts.front())
      All.push_back(P.Function);
  return All;
}

bool FunctionTable::isEntry(const Part &P) const {
  const ProfiledFunction &F = *P.Function;
  return F.Parts.size() == 1 || F.FromSymbols || !otherNames(F).empty() ||
         any_of(Symbols.codeIn(P.Range.start(), P.Range.end()),
                [&](const Symbol &S) {
                  return FunctionSamples::getCanonicalFnName(S.name()) ==
                         F.Name;
                });
}

SmallVector<StringRef, 1>
FunctionTable::otherNames(const ProfiledFunction &F) const {
  SmallVector<StringRef, 1> Names;
  if (TrustSymbols)
    for (const AddressRange &Range : F.Parts)
      for (const Symbol &S : Symbols.codeIn(Range.start(), Range.end()))
        if (S.IsFunction && S.Size && sourceName(S) != F.Name)
          Names.push_back(sourceName(S));
  return Names;
}
