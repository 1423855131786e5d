//===- SourceLocator.cpp - From a profile's functions to source lines -----===//

#include "Analysis/SourceLocator.h"
#include "Analysis/Staleness.h"
#include "Binary/CounterSites.h"
#include "Binary/DebugInfo.h"
#include "Binary/InstructionIndex.h"
#include "Binary/PseudoProbes.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;
using namespace llvm::pgo;

static constexpr uint32_t Unknown = CallGraph::Outside;
static constexpr auto FullPath =
    DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath;

namespace {

/// Works on one binary.
class Locator {
public:
  Locator(ProfileDigest &Digest, ArrayRef<uint32_t> Hottest,
          const BinaryFile &File, const SymbolTable &Symbols);

  void readDefinitions();
  void readSymbols();
  /// These add the binary's functions to \p Today.
  void annotateCounters(Staleness &Today);
  Error annotateProbes(Staleness &Today);

private:
  uint32_t find(StringRef Name, StringRef UnitPath) const;
  uint32_t findAt(StringRef Name, uint64_t Address);
  /// The functions that \p Address is in, the innermost first.
  SmallVector<std::pair<uint32_t, DILineInfo>, 4> framesAt(uint64_t Address);
  void annotate(uint32_t Function, uint64_t Address, uint32_t Key);
  void addDirectCalls(ArrayRef<const Symbol *> Callers);

  ProfileDigest &Digest;
  DenseSet<uint32_t> Hot;
  const BinaryFile &File;
  const SymbolTable &Symbols;
  DebugInfo Debug;
  StringMap<SmallVector<uint32_t, 1>> ByName;
};

} // namespace

/// Without the suffixes that optimization adds, such as ".llvm.123" or ".cold".
static StringRef sourceName(StringRef Symbol) {
  return sampleprof::FunctionSamples::getCanonicalFnName(
      withoutCloneSuffix(Symbol).split(".cold").first);
}

Locator::Locator(ProfileDigest &Digest, ArrayRef<uint32_t> Hottest,
                 const BinaryFile &File, const SymbolTable &Symbols)
    : Digest(Digest), Hot(from_range, Hottest), File(File), Symbols(Symbols),
      Debug(File) {
  for (auto [I, F] : enumerate(Digest.Graph.Functions))
    ByName[F.Name].push_back(I);
}

/// Static functions of one name are told apart by their compile unit.
uint32_t Locator::find(StringRef Name, StringRef UnitPath) const {
  auto It = ByName.find(sourceName(Name));
  if (It == ByName.end())
    return Unknown;
  uint32_t Global = Unknown;
  for (uint32_t F : It->second) {
    StringRef Unit = Digest.Functions[F].Unit;
    if (Unit.empty())
      Global = F;
    else if (sys::path::filename(Unit) == sys::path::filename(UnitPath))
      return F;
  }
  return UnitPath.empty() && It->second.size() == 1 ? It->second.front()
                                                    : Global;
}

static StringRef pathOf(DWARFUnit *Unit) {
  return Unit ? dwarf::toStringRef(
                    Unit->getNonSkeletonUnitDIE().find(dwarf::DW_AT_name))
              : "";
}

uint32_t Locator::findAt(StringRef Name, uint64_t Address) {
  return find(Name,
              pathOf(Debug.context().getCompileUnitForCodeAddress(Address)));
}

SmallVector<std::pair<uint32_t, DILineInfo>, 4>
Locator::framesAt(uint64_t Address) {
  DIInliningInfo Info = Debug.context().getInliningInfoForAddress(
      {Address}, {FullPath, DINameKind::LinkageName});
  SmallVector<std::pair<uint32_t, DILineInfo>, 4> Frames;
  for (unsigned I = 0, N = Info.getNumberOfFrames(); I != N; ++I) {
    // Bare line tables have no linkage names, but the symbol has.
    const Symbol *Outermost =
        I + 1 == N ? Symbols.findFunction(Address) : nullptr;
    const DILineInfo &Frame = Info.getFrame(I);
    Frames.emplace_back(
        findAt(Outermost ? Outermost->name() : Frame.FunctionName, Address),
        Frame);
  }
  return Frames;
}

/// DWARF also has the functions that were inlined everywhere.
void Locator::readDefinitions() {
  for (const auto &Skeleton : Debug.context().compile_units()) {
    StringRef UnitPath = pathOf(Skeleton.get());
    DWARFUnit *Unit = Skeleton->getNonSkeletonUnitDIE().getDwarfUnit();
    if (!Unit)
      continue;
    for (const DWARFDebugInfoEntry &Entry : Unit->dies()) {
      DWARFDie Die(Unit, &Entry);
      if (!Die.isSubprogramDIE() || Die.find(dwarf::DW_AT_declaration))
        continue;
      uint32_t Index = find(Die.getName(DINameKind::LinkageName), UnitPath);
      if (Index == Unknown)
        continue;
      ProfileDigest::Function &F = Digest.Functions[Index];
      if (Digest.Source == ProfileDigest::Kind::Counters &&
          Die.find(dwarf::DW_AT_inline))
        F.HasUncountedCopies = true;
      if (uint64_t Line = F.LineIsExact ? 0 : Die.getDeclLine()) {
        F.Line = Line;
        F.LineIsExact = true;
        F.File = Die.getDeclFile(FullPath);
      }
    }
  }
}

void Locator::readSymbols() {
  for (const Symbol &S : Symbols.code()) {
    if (!S.IsFunction || Symbols.findFunction(S.Address) != &S)
      continue;
    uint32_t Index = findAt(S.name(), S.Address);
    if (Index == Unknown ? Digest.Source == ProfileDigest::Kind::Counters
                         : Digest.Functions[Index].Line != 0)
      continue;
    auto Frames = framesAt(S.Address);
    if (Frames.empty() || !Frames.back().second.Line)
      continue;
    if (Index == Unknown) {
      Index = Digest.Functions.size();
      Digest.Functions.emplace_back();
      CallGraph::Function &Node = Digest.Graph.Functions.emplace_back();
      Node.Name = sourceName(S.name());
      Node.Id = Index + 1;
      ByName[Node.Name].push_back(Index);
    }
    const DILineInfo &Start = Frames.back().second;
    ProfileDigest::Function &F = Digest.Functions[Index];
    F.File = Start.FileName;
    F.LineIsExact = Start.StartLine;
    F.Line = F.LineIsExact ? Start.StartLine : Start.Line;
  }
}

/// Bare line tables know an inlined function only by its unqualified \p Name.
static bool spellsName(StringRef MangledName, StringRef Name) {
  Name = Name.split('<').first;
  return MangledName.contains(utostr(Name.size()) + Name.str());
}

/// Gives the count under \p Key to the line of \p Function at \p Address.
void Locator::annotate(uint32_t Function, uint64_t Address, uint32_t Key) {
  ProfileDigest::Function &F = Digest.Functions[Function];
  auto Frames = framesAt(Address);
  StringRef Symbol = Digest.Graph.Functions[Function].Name;
  const auto *Frame = find_if(Frames, [&](const auto &Frame) {
    return Frame.first == Function ||
           (Frame.first == Unknown &&
            spellsName(Symbol, Frame.second.FunctionName));
  });
  if (Frame == Frames.end() || !Frame->second.Line)
    return;
  const DILineInfo &Where = Frame->second;
  if (F.File.empty() ||
      (F.File == Where.FileName && Where.Line < F.Line && !F.LineIsExact)) {
    F.File = Where.FileName;
    F.Line = Where.Line;
  }
  if (Where.FileName != F.File)
    return;
  uint64_t &LineCount = F.LineCounts[Where.Line];
  for (auto It = lower_bound(F.Counts, std::pair(Key, uint64_t(0)));
       It != F.Counts.end() && It->first == Key; ++It)
    LineCount = std::max(LineCount, It->second);
}

void Locator::annotateCounters(Staleness &Today) {
  std::vector<CounterArray> Arrays = readCounterArrays(File);
  for (const CounterArray &Array : Arrays)
    if (!NamedInstrProfRecord::hasCSFlagInHash(Array.CFGHash))
      Today.addFunction(Array.KeyHash, Array.CFGHash);

  std::map<std::pair<uint64_t, uint64_t>, uint32_t> ByHashes;
  for (auto [I, F] : enumerate(Digest.Functions))
    ByHashes[{F.KeyHash, F.CFGHash}] = I;
  SetVector<const Symbol *> HotCode;
  for (const CounterSite &Site : findCounterSites(File, Arrays)) {
    auto It = ByHashes.find({Site.Array->KeyHash, Site.Array->CFGHash});
    const Symbol *Holder = Symbols.findFunction(Site.Address);
    if (It == ByHashes.end() || !Holder)
      continue;
    uint32_t Function = It->second;
    if (sourceName(Holder->name()) != Digest.Graph.Functions[Function].Name)
      Digest.Functions[Function].HasUncountedCopies = false;
    if (Hot.contains(Function)) {
      annotate(Function, Site.Address, Site.Counter);
      HotCode.insert(Holder);
    }
  }
  addDirectCalls(HotCode.getArrayRef());
}

/// Adds the calls between hot functions, made or inlined, in \p Callers.
void Locator::addDirectCalls(ArrayRef<const Symbol *> Callers) {
  std::set<std::pair<uint32_t, uint32_t>> Known;
  for (const CallGraph::Call &C : Digest.Graph.Calls)
    Known.emplace(C.Caller, C.Callee);
  auto AddChain = [&](uint64_t Address, uint32_t Callee) {
    for (const auto &[Caller, Where] : framesAt(Address)) {
      if (Caller == Unknown || !Digest.Graph.Functions[Caller].Self)
        continue;
      if (Callee != Unknown && Known.emplace(Caller, Callee).second)
        Digest.Graph.Calls.push_back({Caller, Callee, {}});
      Callee = Caller;
    }
  };

  InstructionIndex Code(File, Symbols);
  DenseSet<const SourceScope *> SeenScopes;
  for (const Symbol *Caller : Callers)
    for (const MachineInstruction &I : Code.stretchAt(Caller->Address)) {
      if (const SourceScope *Scope = Debug.locate(I.Address).Scope;
          Scope && SeenScopes.insert(Scope).second)
        AddChain(I.Address, Unknown);
      const Symbol *Target =
          I.IsDirect ? Symbols.findFunction(I.target()) : nullptr;
      if (!Target || Target->Address != I.target() ||
          (Target == Caller && !I.isCall()) ||
          withoutCloneSuffix(Target->name()) != Target->name())
        continue;
      uint32_t Callee = findAt(Target->name(), Target->Address);
      if (Callee != Unknown && Hot.contains(Callee))
        AddChain(I.Address, Callee);
    }
}

Error Locator::annotateProbes(Staleness &Today) {
  if (!PseudoProbes::presentIn(File))
    return Error::success();
  auto Probes = PseudoProbes::decode(File, Symbols);
  if (!Probes)
    return Probes.takeError();
  std::map<uint64_t, uint32_t> ByGUID;
  for (uint32_t F : Hot)
    ByGUID[Digest.Functions[F].KeyHash] = F;
  for (const MCPseudoProbeFuncDesc &Desc : (*Probes)->getGUID2FuncDescMap()) {
    Today.addFunction(Desc.FuncGUID, Desc.FuncHash);
    // The numbers of another version's probes mean other blocks.
    auto It = ByGUID.find(Desc.FuncGUID);
    if (It != ByGUID.end() &&
        Digest.Functions[It->second].CFGHash != Desc.FuncHash)
      ByGUID.erase(It);
  }
  for (const MCDecodedPseudoProbe &Probe : (*Probes)->getAddress2ProbesMap())
    if (auto It = ByGUID.find(Probe.getGuid()); It != ByGUID.end())
      annotate(It->second, Probe.getAddress(), Probe.getIndex());
  return Error::success();
}

/// Samples by line are keyed by their distance from the function's first line.
static void annotateLineOffsets(ProfileDigest::Function &F) {
  for (auto [Offset, Count] : F.Counts)
    if (F.LineIsExact && Offset < 0x8000)
      F.LineCounts[F.Line + Offset] =
          std::max(F.LineCounts[F.Line + Offset], Count);
}

Error pgo::locateInSource(ProfileDigest &Digest, ArrayRef<std::string> Binaries,
                          size_t NumAnnotated) {
  std::vector<uint32_t> Hottest = Digest.hottest(NumAnnotated);
  for (uint32_t F : Hottest)
    sort(Digest.Functions[F].Counts);
  Staleness Today;
  for (StringRef Path : Binaries) {
    auto File = BinaryFile::open(Path);
    if (!File)
      return File.takeError();
    Expected<SymbolTable> Symbols = SymbolTable::read(**File);
    if (!Symbols)
      return Symbols.takeError();
    Locator L(Digest, Hottest, **File, *Symbols);
    L.readDefinitions();
    L.readSymbols();
    if (Digest.Source == ProfileDigest::Kind::Counters)
      L.annotateCounters(Today);
    else if (Digest.Source == ProfileDigest::Kind::ProbeSamples)
      if (Error E = L.annotateProbes(Today))
        return E;
  }
  Digest.CheckedStale = Today.hasFunctions();
  if (Digest.CheckedStale)
    Today.markStale(Digest);
  if (Digest.Source == ProfileDigest::Kind::LineSamples)
    for (uint32_t F : Hottest)
      annotateLineOffsets(Digest.Functions[F]);
  return Error::success();
}
