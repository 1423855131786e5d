//===- FlatProfile.cpp - Sample profiles without calling contexts ---------===//

#include "ProfileGen/FlatProfile.h"
#include "Binary/PseudoProbes.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

void pgo::raiseLineCount(FunctionSamples &Profile, const ProfiledBinary &Binary,
                         const SourceLocation &Location, uint64_t Count) {
  auto [Line, Discriminator] = placeOf(Binary, Location);
  Count = SaturatingMultiply<uint64_t>(
      Count, Binary.duplicationFactor(Location.Discriminator));
  ErrorOr<uint64_t> Before = Profile.findSamplesAt(Line, Discriminator);
  if (!Before || *Before < Count)
    Profile.addBodySamples(Line, Discriminator, Count - (Before ? *Before : 0));
}

namespace {

class FlatBuilder {
public:
  explicit FlatBuilder(ProfiledBinary &Binary) : Binary(Binary) {}

  void addLines(uint64_t First, uint64_t Last, uint64_t Count);
  void addProbes(uint64_t First, uint64_t Last, uint64_t Count);
  void addCall(const CountedPair &Branch);
  void addVTable(const VTableCount &Load);
  SampleProfileMap finish();

private:
  /// A function's own profile, or that of one inlined copy.
  struct Body {
    FunctionSamples *Profile;
    /// The index of the body that it is inlined into.
    std::optional<uint32_t> Caller;
    uint64_t Total;
  };

  uint32_t bodyOf(const SourceScope &Scope);
  uint32_t bodyOf(const MCDecodedPseudoProbeInlineTree &Node);
  uint32_t addBody(const void *Key, StringRef Name,
                   std::optional<uint32_t> Caller, LineLocation CallSite);

  ProfiledBinary &Binary;
  SampleProfileMap Profiles;
  /// Callers come before their callees.
  std::vector<Body> Bodies;
  DenseMap<const void *, uint32_t> BodyIndices;
};

} // namespace

uint32_t FlatBuilder::addBody(const void *Key, StringRef Name,
                              std::optional<uint32_t> Caller,
                              LineLocation CallSite) {
  FunctionId Function(Name);
  FunctionSamples &Profile =
      Caller ? Bodies[*Caller].Profile->functionSamplesAt(CallSite)[Function]
             : Profiles.create(Function);
  Profile.setFunction(Function);
  Bodies.push_back({&Profile, Caller, 0});
  return BodyIndices[Key] = Bodies.size() - 1;
}

uint32_t FlatBuilder::bodyOf(const SourceScope &Scope) {
  if (auto Known = BodyIndices.find(&Scope); Known != BodyIndices.end())
    return Known->second;
  if (!Scope.Caller)
    return addBody(&Scope, Scope.Name, std::nullopt, {0, 0});
  return addBody(&Scope, Scope.Name, bodyOf(*Scope.Caller),
                 placeOf(Binary, SourceLocation{&Scope}.caller()));
}

uint32_t FlatBuilder::bodyOf(const MCDecodedPseudoProbeInlineTree &Node) {
  if (auto Known = BodyIndices.find(&Node); Known != BodyIndices.end())
    return Known->second;
  // A call whose probe was lost has index 0. The compiler could not find what
  // was inlined there, so that counts as a function of its own.
  uint32_t CallProbe = std::get<1>(Node.getInlineSite());
  std::optional<uint32_t> Caller;
  if (const auto *Parent = PseudoProbes::callerOf(Node); Parent && CallProbe)
    Caller = bodyOf(*Parent);
  const MCPseudoProbeFuncDesc &Function = Binary.probes().describe(Node);
  uint32_t Index = addBody(&Node, Function.FuncName, Caller, {CallProbe, 0});
  Bodies[Index].Profile->setFunctionHash(Function.FuncHash);
  return Index;
}

void FlatBuilder::addLines(uint64_t First, uint64_t Last, uint64_t Count) {
  DebugInfo &Debug = Binary.debugInfo();
  SourceLocation Previous;
  uint32_t Index = 0;
  Binary.instructions().forEach(First, Last, [&](const MachineInstruction &I) {
    SourceLocation Location = Debug.locate(I.Address);
    if (!Location)
      return;
    if (Location.Scope != Previous.Scope)
      Index = bodyOf(*Location.Scope);
    Body &B = Bodies[Index];
    if (Location != std::exchange(Previous, Location))
      raiseLineCount(*B.Profile, Binary, Location, Count);
    // The compiler's thresholds are tuned to totals that count bytes.
    B.Total = SaturatingMultiplyAdd<uint64_t>(Count, I.Size, B.Total);
  });
}

void FlatBuilder::addProbes(uint64_t First, uint64_t Last, uint64_t Count) {
  for (const MCDecodedPseudoProbe &Probe :
       Binary.probes().getAddress2ProbesMap().find(First, Last + 1)) {
    uint32_t Index = bodyOf(*Probe.getInlineTreeNode());
    Body &B = Bodies[Index];
    B.Total = SaturatingAdd(B.Total, Count);
    B.Profile->addBodySamples(Probe.getIndex(), Probe.getDiscriminator(),
                              Count);
    if (Probe.isEntry())
      B.Profile->addHeadSamples(Count);
  }
}

void FlatBuilder::addCall(const CountedPair &Branch) {
  FunctionId Callee(Binary.calleeAt(Branch.To));
  if (Callee.empty())
    return;
  auto AddTarget = [&](uint32_t Index, LineLocation Place) {
    Bodies[Index].Profile->addCalledTargetSamples(
        Place.LineOffset, Place.Discriminator, Callee, Branch.Count);
  };
  if (Binary.usesProbes()) {
    if (const auto *Probe = Binary.probes().getCallProbeForAddr(Branch.From))
      AddTarget(bodyOf(*Probe->getInlineTreeNode()), {Probe->getIndex(), 0});
    return;
  }
  if (SourceLocation Location = Binary.debugInfo().locate(Branch.From))
    AddTarget(bodyOf(*Location.Scope), placeOf(Binary, Location));
  Profiles.create(Callee).addHeadSamples(Branch.Count);
}

void FlatBuilder::addVTable(const VTableCount &Load) {
  if (SourceLocation Location = Binary.debugInfo().locate(Load.Address)) {
    uint32_t Index = bodyOf(*Location.Scope);
    Bodies[Index].Profile->addTypeSamplesAt(placeOf(Binary, Location),
                                            FunctionId(Load.Table), Load.Count);
  }
}

SampleProfileMap FlatBuilder::finish() {
  for (Body &B : reverse(Bodies)) {
    B.Profile->addTotalSamples(B.Total);
    if (B.Caller)
      Bodies[*B.Caller].Total = SaturatingAdd(Bodies[*B.Caller].Total, B.Total);
  }
  return std::move(Profiles);
}

/// The compiler takes a missing line for unknown and a 0 for cold, so all of a
/// function that ran is covered.
static std::vector<CountedPair> withZeros(ProfiledBinary &Binary,
                                          ArrayRef<CountedPair> Ranges,
                                          bool AllFunctions) {
  DenseSet<const ProfiledFunction *> Functions;
  if (AllFunctions)
    Functions.insert_range(Binary.functions().all());
  for (const CountedPair &Range : Ranges)
    if (const ProfiledFunction *F = Binary.functions().find(Range.From))
      Functions.insert(F);

  std::vector<CountedPair> All = Ranges;
  for (const ProfiledFunction *F : Functions)
    for (const AddressRange &Part : F->Parts)
      All.push_back({Part.start(), Part.end() - 1, 0});
  return All;
}

SampleProfileMap pgo::buildFlatProfile(ProfiledBinary &Binary,
                                       const AddressCounts &Counts,
                                       const GenerationOptions &Opts) {
  FlatBuilder Builder(Binary);
  forEachSpan(withZeros(Binary, Counts.Ranges, Opts.ZeroAllFunctions),
              [&](uint64_t First, uint64_t Last, uint64_t Count) {
                if (Binary.usesProbes())
                  Builder.addProbes(First, Last, Count);
                else
                  Builder.addLines(First, Last, Count);
              });
  for (const CountedPair &Branch : Counts.Branches)
    Builder.addCall(Branch);
  for (const VTableCount &Load : Counts.VTables)
    Builder.addVTable(Load);

  SampleProfileMap Profiles = Builder.finish();
  for (FunctionSamples &Profile : make_second_range(Profiles)) {
    Profile.updateCallsiteSamples();
    if (Opts.SumTotals)
      Profile.updateTotalSamples();
  }
  return Profiles;
}
