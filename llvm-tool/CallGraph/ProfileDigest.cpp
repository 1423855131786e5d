//===- ProfileDigest.cpp - A compiler's profile, by function --------------===//

#include "CallGraph/ProfileDigest.h"
#include "ProfileData/CounterFiles.h"
#include "ProfileData/ProfileFiles.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ProfileData/InstrProfReader.h"
#include "llvm/ProfileData/SampleProfReader.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

std::vector<uint32_t> ProfileDigest::hottest(size_t Limit) const {
  std::vector<uint32_t> Order;
  for (auto [I, F] : enumerate(Graph.Functions))
    if (F.Self)
      Order.push_back(I);
  stable_sort(Order, [&](uint32_t A, uint32_t B) {
    return Graph.Functions[A].Self > Graph.Functions[B].Self;
  });
  Order.resize(std::min(Limit, Order.size()));
  return Order;
}

/// LLVM's tests of a format want a buffer that ends in a null byte.
static std::unique_ptr<MemoryBuffer> headOf(StringRef Contents) {
  return MemoryBuffer::getMemBufferCopy(Contents.take_front(1 << 16));
}

bool pgo::isInstrProfile(StringRef Contents) {
  auto Head = headOf(Contents);
  // The text form has no magic, but it has a header such as ":ir", or comments.
  return IndexedInstrProfReader::hasFormat(*Head) ||
         RawInstrProfReader64::hasFormat(*Head) ||
         line_iterator(*Head, /*SkipBlanks=*/true, '#')->starts_with(':') ||
         Head->getBuffer().contains("# Func Hash:");
}

bool pgo::isSampleProfile(StringRef Contents) {
  auto Head = headOf(Contents);
  return SampleProfileReaderExtBinary::hasFormat(*Head) ||
         SampleProfileReaderRawBinary::hasFormat(*Head) ||
         SampleProfileReaderText::hasFormat(*Head);
}

static std::vector<ProfileDigest::ValueSite>
valueSites(const InstrProfRecord &Record, InstrProfValueKind Kind) {
  std::vector<ProfileDigest::ValueSite> Sites;
  for (uint32_t I = 0, N = Record.getNumValueSites(Kind); I != N; ++I) {
    ProfileDigest::ValueSite Site;
    for (const InstrProfValueData &V : Record.getValueArrayForSite(Kind, I))
      Site.Values.emplace_back(V.Value, V.Count);
    stable_sort(Site.Values,
                [](auto A, auto B) { return A.second > B.second; });
    if (!Site.Values.empty())
      Sites.push_back(std::move(Site));
  }
  return Sites;
}

static Expected<ProfileDigest> digestInstrProfile(StringRef Path) {
  auto Reader = openInstrProfile(Path);
  if (!Reader)
    return Reader.takeError();
  std::vector<NamedInstrProfRecord> Records;
  for (const NamedInstrProfRecord &Record : **Reader)
    if (!isLoopRecord(Record))
      Records.push_back(Record);
  if ((*Reader)->hasError())
    return makeInstrProfileError(Path, (*Reader)->getError());
  // Context-sensitive records count the same runs again, after inlining.
  auto IsSecondStage = [&](const NamedInstrProfRecord &Record) {
    return (*Reader)->isIRLevelProfile() &&
           NamedInstrProfRecord::hasCSFlagInHash(Record.Hash);
  };
  if (!all_of(Records, IsSecondStage))
    erase_if(Records, IsSecondStage);
  sort(Records, [](const auto &A, const auto &B) {
    return std::tie(A.Name, A.Hash) < std::tie(B.Name, B.Hash);
  });

  ProfileDigest Digest;
  CallGraphBuilder Builder;
  std::map<uint64_t, uint32_t> ByKeyHash;
  for (const NamedInstrProfRecord &Record : Records) {
    auto [Unit, Name] = getParsedIRPGOName(Record.Name);
    uint32_t Index = Builder.addFunction(Name.str());
    ProfileDigest::Function &F = Digest.Functions.emplace_back();
    F.Unit = Unit;
    F.KeyHash = IndexedInstrProf::ComputeHash(Record.Name);
    F.CFGHash = Record.Hash;
    ByKeyHash.try_emplace(F.KeyHash, Index);
    CallGraph::Function &Node = Builder.Graph.Functions[Index];
    for (auto [I, Count] : enumerate(Record.Counts)) {
      F.Counts.emplace_back(I, Count);
      Node.Stats.Sum = Node.Self += Count;
    }
    F.IndirectCalls = valueSites(Record, IPVK_IndirectCallTarget);
    F.MemoryOperations = valueSites(Record, IPVK_MemOPSize);
  }
  for (auto [Caller, F] : enumerate(Digest.Functions))
    for (ProfileDigest::ValueSite &Site : F.IndirectCalls)
      for (auto &[Target, Count] : Site.Values) {
        auto It = ByKeyHash.find(Target);
        Target = It == ByKeyHash.end() ? CallGraph::Outside : It->second;
        if (Target != CallGraph::Outside)
          Builder.addCalls(Caller, Target, Count);
      }
  Digest.Graph = std::move(Builder.Graph);
  Digest.Graph.Unit = CallGraph::CostUnit::Counts;
  return Digest;
}

namespace {
class SampleDigester {
public:
  void add(SampleProfileReader &Reader);
  ProfileDigest finish();

private:
  uint32_t indexOf(FunctionId Name);
  void addFunction(const FunctionSamples &Samples);

  ProfileDigest Digest;
  CallGraphBuilder Builder;
  StringMap<uint32_t> ByName;
};
} // namespace

uint32_t SampleDigester::indexOf(FunctionId Name) {
  auto [It, New] = ByName.try_emplace(Name.str());
  if (New) {
    It->second = Builder.addFunction(Name.str());
    Digest.Functions.emplace_back();
  }
  return It->second;
}

void SampleDigester::addFunction(const FunctionSamples &Samples) {
  uint32_t Index = indexOf(Samples.getFunction());
  Digest.Functions[Index].KeyHash = Samples.getGUID();
  Digest.Functions[Index].CFGHash = Samples.getFunctionHash();
  Builder.Graph.Functions[Index].Self += Samples.getTotalSamples();
  for (const auto &[Location, Record] : Samples.getBodySamples()) {
    ProfileDigest::ValueSite Site;
    for (auto [Target, Count] : Record.getSortedCallTargets()) {
      uint32_t Callee = indexOf(Target);
      Builder.addCalls(Index, Callee, Count);
      Site.Values.emplace_back(Callee, Count);
    }
    ProfileDigest::Function &F = Digest.Functions[Index];
    F.Counts.emplace_back(Location.LineOffset, Record.getSamples());
    // Only a second target tells an indirect call from a direct one.
    if (Site.Values.size() > 1)
      F.IndirectCalls.push_back(std::move(Site));
  }
}

void SampleDigester::add(SampleProfileReader &Reader) {
  Digest.Source = Reader.profileIsProbeBased()
                      ? ProfileDigest::Kind::ProbeSamples
                      : ProfileDigest::Kind::LineSamples;
  auto Sorted = [](const SampleProfileMap &Profiles) {
    std::vector<NameFunctionSamples> Result;
    sortFuncProfiles(Profiles, Result);
    return Result;
  };
  SampleProfileMap Flat;
  ProfileConverter::flattenProfile(Reader.getProfiles(), Flat,
                                   Reader.profileIsCS());
  for (const auto &[Hash, Samples] : Sorted(Flat))
    addFunction(*Samples);
  if (!Reader.profileIsCS())
    return;
  for (const auto &[Hash, Samples] : Sorted(Reader.getProfiles())) {
    uint32_t Frame = CallGraph::Outside;
    for (const SampleContextFrame &F : Samples->getContext().getContextFrames())
      Frame = Builder.frame(Frame, indexOf(F.Func));
    if (Frame != CallGraph::Outside)
      Builder.Graph.Stacks[Frame].Self += Samples->getTotalSamples();
  }
}

ProfileDigest SampleDigester::finish() {
  if (Builder.Graph.Stacks.empty())
    propagateCosts(Builder.Graph);
  else
    Builder.sumStacks();
  Digest.Graph = std::move(Builder.Graph);
  return std::move(Digest);
}

Expected<ProfileDigest> pgo::digestSampleProfiles(ArrayRef<std::string> Paths) {
  SampleDigester Digester;
  std::optional<bool> HasContexts;
  for (StringRef Path : Paths) {
    Expected<SampleProfileFile> File = SampleProfileFile::read(Path);
    if (!File)
      return File.takeError();
    if (HasContexts && *HasContexts != (*File)->profileIsCS())
      return makeFileError(Path, "only some of the profiles have contexts",
                           "show each kind by itself");
    HasContexts = (*File)->profileIsCS();
    Digester.add(*File->operator->());
  }
  return Digester.finish();
}

Expected<ProfileDigest> pgo::digestProfile(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  if (isSampleProfile((*File)->getBuffer()))
    return digestSampleProfiles(Path.str());
  if (isInstrProfile((*File)->getBuffer()))
    return digestInstrProfile(Path);
  return makeFileError(Path, "not a profile",
                       "pass what 'llvm-pgo merge' or 'llvm-pgo convert' "
                       "wrote; traces go after --trace");
}
