//===- DebugInfo.cpp - Functions and source lines by address --------------===//

#include "Binary/DebugInfo.h"
#include "Support/Diagnostics.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugLine.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <deque>

using namespace llvm;
using namespace llvm::pgo;

namespace {

/// A value for every address: each step holds until the next.
template <typename T> class StepFunction {
public:
  /// Ranges must come in order; one that overlaps an earlier one is clipped.
  void append(uint64_t Begin, uint64_t End, T Value) {
    if (!Steps.empty())
      Begin = std::max(Begin, Steps.back().first);
    if (Begin >= End)
      return;
    if (!Steps.empty() && Steps.back().first == Begin)
      Steps.pop_back();
    if (Steps.empty() || !(Steps.back().second == Value))
      Steps.emplace_back(Begin, Value);
    Steps.emplace_back(End, T());
  }

  /// Neighbouring addresses are the common case.
  T lookup(uint64_t Address) {
    if (Recent + 1 >= Steps.size() || Address < Steps[Recent].first ||
        Address >= Steps[Recent + 1].first) {
      auto After = partition_point(
          Steps, [&](const auto &Step) { return Step.first <= Address; });
      if (After == Steps.begin())
        return T();
      Recent = After - Steps.begin() - 1;
    }
    return Steps[Recent].second;
  }

  bool empty() const { return Steps.empty(); }

private:
  std::vector<std::pair<uint64_t, T>> Steps;
  size_t Recent = 0;
};

template <typename T> struct Span {
  uint64_t Begin, End;
  T *Value;
};

/// Where spans overlap, the one that starts first, or else is first in its
/// array, wins.
template <typename T> StepFunction<T *> flatten(std::vector<Span<T>> &Spans) {
  sort(Spans, [](auto &A, auto &B) {
    return std::tie(A.Begin, A.Value) < std::tie(B.Begin, B.Value);
  });
  StepFunction<T *> Result;
  for (const Span<T> &S : Spans)
    Result.append(S.Begin, S.End, S.Value);
  return Result;
}

struct Subprogram : SourceFunction {
  DWARFDie Die;
  std::optional<StepFunction<const SourceScope *>> Scopes;
};

struct Unit {
  DWARFUnit *Skeleton;
  std::vector<Subprogram> Functions;
  std::optional<StepFunction<Subprogram *>> ByAddress;
  /// The line and the discriminator.
  std::optional<StepFunction<std::pair<uint32_t, uint32_t>>> Lines;
};

} // namespace

class DebugInfo::Reader {
public:
  Reader(const BinaryFile &File, StringRef PackagePath);

  Subprogram *findFunction(Unit &U, uint64_t Address);
  void readFunctions(Unit &U);
  void readLines(Unit &U);
  void readScopes(Subprogram &F);

  const BinaryFile &File;
  std::unique_ptr<DWARFContext> Context;
  std::vector<Unit> Units;
  StepFunction<Unit *> ByAddress;
  std::vector<std::string> MissingFiles;
  std::string FirstDamage;

private:
  void noteDamage(Error E);
  DWARFAddressRangesVector liveRanges(Expected<DWARFAddressRangesVector> All);
  DWARFUnit &openSplitUnit(DWARFUnit &Skeleton);
  const SourceScope *makeScope(DWARFDie Die, const SourceScope *Caller);

  std::deque<SourceScope> Scopes;
  /// The name and first line of each function that has been inlined.
  DenseMap<const DWARFDebugInfoEntry *, std::pair<StringRef, uint32_t>> Origins;
};

DebugInfo::Reader::Reader(const BinaryFile &File, StringRef PackagePath)
    : File(File) {
  std::string Package = PackagePath.str();
  if (Package.empty() && sys::fs::exists(File.path() + ".dwp"))
    Package = (File.path() + ".dwp").str();
  auto Note = [this](Error E) { noteDamage(std::move(E)); };
  Context = DWARFContext::create(File.debugObject(),
                                 DWARFContext::ProcessDebugRelocations::Ignore,
                                 nullptr, Package, Note, Note);

  std::vector<Span<Unit>> Spans;
  Units.reserve(Context->getNumCompileUnits());
  for (const std::unique_ptr<DWARFUnit> &CU : Context->compile_units()) {
    Unit &U = Units.emplace_back();
    U.Skeleton = CU.get();
    for (const DWARFAddressRange &R : liveRanges(CU->collectAddressRanges()))
      Spans.push_back({R.LowPC, R.HighPC, &U});
  }
  ByAddress = flatten(Spans);
}

void DebugInfo::Reader::noteDamage(Error E) {
  std::string Message = toString(std::move(E));
  if (FirstDamage.empty())
    FirstDamage = Message;
}

/// Linkers leave the functions that they discard at address 0, where they can
/// overlap the real code of a position-independent file.
DWARFAddressRangesVector
DebugInfo::Reader::liveRanges(Expected<DWARFAddressRangesVector> All) {
  if (!All) {
    noteDamage(All.takeError());
    return {};
  }
  erase_if(*All, [&](const DWARFAddressRange &R) {
    return R.LowPC >= R.HighPC || !File.findCodeSection(R.LowPC);
  });
  return std::move(*All);
}

/// The unit that has the entries of \p Skeleton, which is itself unless split.
DWARFUnit &DebugInfo::Reader::openSplitUnit(DWARFUnit &Skeleton) {
  if (!Skeleton.getDWOId())
    return Skeleton;
  StringRef Name = dwarf::toStringRef(Skeleton.getUnitDIE().find(
      {dwarf::DW_AT_dwo_name, dwarf::DW_AT_GNU_dwo_name}));
  SmallString<128> BesideBinary = sys::path::parent_path(File.path());
  sys::path::append(BesideBinary, sys::path::filename(Name));
  DWARFDie Root = Skeleton.getNonSkeletonUnitDIE(false, BesideBinary);
  if (Root && Root.getDwarfUnit()->isDWOUnit())
    return *Root.getDwarfUnit();
  MissingFiles.push_back(Name.str());
  return Skeleton;
}

void DebugInfo::Reader::readFunctions(Unit &U) {
  if (U.ByAddress)
    return;
  DWARFUnit &Entries = openSplitUnit(*U.Skeleton);
  for (const DWARFDebugInfoEntry &Entry : Entries.dies()) {
    if (Entry.getTag() != dwarf::DW_TAG_subprogram)
      continue;
    Subprogram F;
    F.Die = DWARFDie(&Entries, &Entry);
    for (const DWARFAddressRange &R : liveRanges(F.Die.getAddressRanges()))
      F.Ranges.emplace_back(R.LowPC, R.HighPC);
    if (!F.Ranges.empty())
      U.Functions.push_back(std::move(F));
  }
  std::vector<Span<Subprogram>> Spans;
  for (Subprogram &F : U.Functions)
    for (const AddressRange &R : F.Ranges)
      Spans.push_back({R.start(), R.end(), &F});
  U.ByAddress = flatten(Spans);
}

/// Names are looked up late: with LTO, one may lie in another unit.
static Subprogram *named(Subprogram *F) {
  if (F && F->Name.empty())
    F->Name = F->Die.getName(DINameKind::LinkageName);
  return F && !F->Name.empty() ? F : nullptr;
}

Subprogram *DebugInfo::Reader::findFunction(Unit &U, uint64_t Address) {
  readFunctions(U);
  return named(U.ByAddress->lookup(Address));
}

void DebugInfo::Reader::readLines(Unit &U) {
  U.Lines.emplace();
  const DWARFDebugLine::LineTable *Table =
      Context->getLineTableForUnit(U.Skeleton);
  if (!Table)
    return;
  // LLVM sorts the sequences, and keeps only those that end properly.
  for (const DWARFDebugLine::Sequence &Sequence : Table->Sequences) {
    if (!File.findCodeSection(Sequence.LowPC))
      continue;
    for (unsigned I = Sequence.FirstRowIndex; I + 1 < Sequence.LastRowIndex;
         ++I) {
      const DWARFDebugLine::Row &Row = Table->Rows[I];
      U.Lines->append(Row.Address.Address, Table->Rows[I + 1].Address.Address,
                      {Row.Line, Row.Discriminator});
    }
  }
  Context->clearLineTableForUnit(U.Skeleton);
}

const SourceScope *DebugInfo::Reader::makeScope(DWARFDie Die,
                                                const SourceScope *Caller) {
  DWARFDie Origin =
      Caller
          ? Die.getAttributeValueAsReferencedDie(dwarf::DW_AT_abstract_origin)
          : Die;
  if (!Origin)
    Origin = Die;
  auto [Known, IsNew] = Origins.try_emplace(Origin.getDebugInfoEntry());
  if (IsNew)
    Known->second = {Origin.getName(DINameKind::LinkageName),
                     Origin.getDeclLine()};
  auto [Name, DeclLine] = Known->second;
  if (Name.empty())
    return nullptr;
  uint32_t Line = dwarf::toUnsigned(Die.find(dwarf::DW_AT_call_line), 0);
  uint32_t Discriminator =
      dwarf::toUnsigned(Die.find(dwarf::DW_AT_GNU_discriminator), 0);
  Scopes.push_back({Caller, Name, DeclLine, Line, Discriminator});
  return &Scopes.back();
}

void DebugInfo::Reader::readScopes(Subprogram &F) {
  // Each scope is painted over its caller's, which is visited before it.
  std::map<uint64_t, const SourceScope *> Painted = {{0, nullptr}};
  auto Paint = [&](uint64_t Begin, uint64_t End, const SourceScope *Scope) {
    auto After = Painted.upper_bound(End);
    auto Last = Painted.emplace_hint(After, End, std::prev(After)->second);
    Painted.erase(Painted.lower_bound(Begin), Last);
    Painted.emplace_hint(Last, Begin, Scope);
  };

  SmallVector<std::pair<DWARFDie, const SourceScope *>> Pending = {
      {F.Die, nullptr}};
  while (!Pending.empty()) {
    auto [Die, Scope] = Pending.pop_back_val();
    if (Die.isSubroutineDIE()) {
      Scope = makeScope(Die, Scope);
      for (const DWARFAddressRange &R : liveRanges(Die.getAddressRanges()))
        Paint(R.LowPC, R.HighPC, Scope);
      if (!Scope)
        continue;
    }
    size_t Mark = Pending.size();
    for (DWARFDie Child : Die.children())
      if (Child.getTag() == dwarf::DW_TAG_inlined_subroutine ||
          (Child.hasChildren() && !Child.isSubprogramDIE()))
        Pending.emplace_back(Child, Scope);
    std::reverse(Pending.begin() + Mark, Pending.end());
  }

  F.Scopes.emplace();
  for (auto I = Painted.begin(), Next = std::next(I); Next != Painted.end();
       I = Next++)
    F.Scopes->append(I->first, Next->first, I->second);
}

DebugInfo::DebugInfo(const BinaryFile &File, StringRef PackagePath)
    : Impl(std::make_unique<Reader>(File, PackagePath)) {}

DebugInfo::~DebugInfo() = default;

bool DebugInfo::empty() const { return Impl->ByAddress.empty(); }

DWARFContext &DebugInfo::context() { return *Impl->Context; }

const SourceFunction *DebugInfo::findFunction(uint64_t Address) {
  Unit *U = Impl->ByAddress.lookup(Address);
  return U ? Impl->findFunction(*U, Address) : nullptr;
}

std::vector<const SourceFunction *> DebugInfo::allFunctions() {
  std::vector<const SourceFunction *> All;
  for (Unit &U : Impl->Units) {
    Impl->readFunctions(U);
    for (Subprogram &F : U.Functions)
      if (named(&F))
        All.push_back(&F);
  }
  return All;
}

const SourceScope *DebugInfo::findScope(uint64_t Address) {
  Unit *U = Impl->ByAddress.lookup(Address);
  Subprogram *F = U ? Impl->findFunction(*U, Address) : nullptr;
  if (!F)
    return nullptr;
  if (!F->Scopes)
    Impl->readScopes(*F);
  return F->Scopes->lookup(Address);
}

SourceLocation DebugInfo::locate(uint64_t Address) {
  const SourceScope *Scope = findScope(Address);
  if (!Scope)
    return {};
  Unit &U = *Impl->ByAddress.lookup(Address);
  if (!U.Lines)
    Impl->readLines(U);
  auto [Line, Discriminator] = U.Lines->lookup(Address);
  return {Scope, Line, Discriminator};
}

void DebugInfo::reportProblems() const {
  StringRef Path = Impl->File.path();
  if (size_t Count = Impl->MissingFiles.size())
    reportWarning(Path + ": the split debug information in '" +
                      Impl->MissingFiles[0] + "'" +
                      (Count > 1 ? " and " + Twine(Count - 1) + " more files"
                                 : Twine("")) +
                      " was not found, or is of another build",
                  "put the .dwo files back, or pass their package with --dwp");
  if (!Impl->FirstDamage.empty())
    reportWarning(Path + ": damaged debug information: " + Impl->FirstDamage);
}
