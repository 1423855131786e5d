//===- PreInliner.cpp - Decides ahead of the compiler what to inline ------===//

#include "ProfileGen/PreInliner.h"
#include "Binary/PseudoProbes.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ProfileData/ProfileCommon.h"
#include "llvm/Transforms/IPO/ProfiledCallGraph.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

void InlinedSizes::add(ProfiledBinary &Binary,
                       ArrayRef<const ProfiledFunction *> Functions) {
  for (const ProfiledFunction *F : Functions)
    addCode(Binary, *F);
  if (!Binary.usesProbes())
    return;
  // Of a function with several trees of probes, llvm-profgen looks at the last.
  DenseMap<uint64_t, const MCDecodedPseudoProbeInlineTree *> Trees;
  for (const auto &Tree : Binary.probes().getDummyInlineRoot().getChildren())
    Trees[Tree.Guid] = &Tree;
  for (const ProfiledFunction *F : Functions)
    if (const auto *Tree = Trees.lookup(MD5Hash(F->Name)))
      addVanished(*Tree);
}

void InlinedSizes::addCode(ProfiledBinary &Binary,
                           const ProfiledFunction &Function) {
  SmallDenseMap<const SourceScope *, uint32_t, 16> Bytes;
  for (const AddressRange &Part : Function.Parts)
    Binary.instructions().forEach(
        Part.start(), Part.end() - 1, [&](const MachineInstruction &I) {
          if (const SourceScope *Scope =
                  Binary.debugInfo().findScope(I.Address))
            Bytes[Scope] += I.Size;
        });

  // LLVM would hash a name at each use.
  auto Hashed = [&](const SourceScope &Scope) {
    uint64_t &Hash = Hashes[Scope.Name.data()];
    return FunctionId(Hash ? Hash : Hash = MD5Hash(Scope.Name));
  };
  for (auto [Scope, Size] : Bytes) {
    ContextTrieNode *Node =
        Root.getOrCreateChildContext({0, 0}, Hashed(*Scope));
    for (SourceLocation Call = SourceLocation{Scope}.caller(); Call;
         Call = Call.caller()) {
      LineLocation Place(Call.Scope->offsetOf(Call.Line), Call.Discriminator);
      if (Binary.usesProbes())
        Place = {PseudoProbeDwarfDiscriminator::extractProbeIndex(
                     Call.Discriminator),
                 0};
      Node = Node->getOrCreateChildContext(Place, Hashed(*Call.Scope));
    }
    Node->addFunctionSize(Size);
  }
}

/// An inlined function that left probes but no code is known to cost nothing.
void InlinedSizes::addVanished(const MCDecodedPseudoProbeInlineTree &Body) {
  for (const MCDecodedPseudoProbeInlineTree &Inlined : Body.getChildren())
    addVanished(Inlined);
  if (Body.getProbes().empty())
    return;
  ContextTrieNode *Node = &Root;
  uint32_t CallProbe = 0;
  for (const auto *Frame = &Body; Frame;
       Frame = PseudoProbes::callerOf(*Frame)) {
    // A GUID is the hash that LLVM would compute from the name.
    Node =
        Node->getOrCreateChildContext({CallProbe, 0}, FunctionId(Frame->Guid));
    CallProbe = std::get<1>(Frame->getInlineSite());
  }
  Node->addFunctionSize(0);
}

uint32_t InlinedSizes::lookup(const ContextTrieNode &Context) {
  std::optional<uint32_t> Size;
  ContextTrieNode *Node = &Root;
  LineLocation Place(0, 0);
  for (const ContextTrieNode *Frame = &Context; Frame->getParentContext();
       Frame = Frame->getParentContext()) {
    ContextTrieNode *Next = Node->getChildContext(Place, Frame->getFuncName());
    if (!Next)
      break;
    Node = Next;
    if (Node->getFunctionSize())
      Size = Node->getFunctionSize();
    Place = Frame->getCallSiteLoc();
  }
  // A function that was only ever inlined elsewhere has its size from there.
  while (!Size && !Node->getAllChildContext().empty()) {
    Node = &Node->getAllChildContext().begin()->second;
    Size = Node->getFunctionSize();
  }
  return Size.value_or(0);
}

namespace {

struct Candidate {
  ContextTrieNode *Callee;
  uint64_t Calls;
  uint32_t Size;
  uint64_t GUID;

  /// The greatest is tried first: what is free, then hot, then small.
  bool operator<(const Candidate &Other) const {
    return std::tuple(Size == 0, Calls, Other.Size, GUID) <
           std::tuple(Other.Size == 0, Other.Calls, Size, Other.GUID);
  }
};

class PreInliner {
public:
  PreInliner(SampleContextTracker &Tracker, InlinedSizes &Sizes,
             ProfileSummary &Summary, const PreInlineOptions &Opts)
      : Tracker(Tracker), Sizes(Sizes), Opts(Opts),
        ColdCount(ProfileSummaryBuilder::getColdCountThreshold(
            Summary.getDetailedSummary())),
        HottestCount(
            ProfileSummaryBuilder::getEntryForPercentile(
                Summary.getDetailedSummary(), ProfileSummary::Scale / 10)
                .MinCount) {}

  std::vector<FunctionId> callersFirst();
  void inlineInto(FunctionId Function);

private:
  uint32_t sizeOf(const ContextTrieNode &Node) {
    return Opts.UseCodeSize
               ? Sizes.lookup(Node)
               : Node.getFunctionSamples()->getBodySamples().size();
  }
  void addCallsOf(ContextTrieNode &Caller,
                  std::priority_queue<Candidate> &Queue);
  bool isWorthInlining(const Candidate &Call) const;

  SampleContextTracker &Tracker;
  InlinedSizes &Sizes;
  const PreInlineOptions &Opts;
  /// The second is the least of the counts that make up the hottest tenth.
  uint64_t ColdCount, HottestCount;
};

} // namespace

/// Cold calls are left out, so that the order varies less between recordings.
std::vector<FunctionId> PreInliner::callersFirst() {
  ProfiledCallGraph Graph(Tracker, ColdCount);
  std::vector<FunctionId> Order;
  for (auto Cycle = scc_begin(&Graph); !Cycle.isAtEnd(); ++Cycle)
    for (ProfiledCallGraphNode *Node :
         Opts.SortCycles
             ? std::vector(*scc_member_iterator<ProfiledCallGraph *>(*Cycle))
             : std::vector(*Cycle))
      if (Node != Graph.getEntryNode())
        Order.push_back(Node->Name);
  std::reverse(Order.begin(), Order.end());
  return Order;
}

void PreInliner::addCallsOf(ContextTrieNode &Caller,
                            std::priority_queue<Candidate> &Queue) {
  for (ContextTrieNode &Callee :
       make_second_range(Caller.getAllChildContext())) {
    const FunctionSamples *Profile = Callee.getFunctionSamples();
    if (!Profile)
      continue;
    uint64_t Calls = Profile->getHeadSamplesEstimate();
    if (auto Targets = Caller.getFunctionSamples()->findCallTargetMapAt(
            Callee.getCallSiteLoc()))
      if (auto Seen = Targets->find(Profile->getFunction());
          Seen != Targets->end())
        Calls = std::max(Calls, Seen->second);
    Queue.push({&Callee, Calls, sizeOf(Callee), Profile->getGUID()});
  }
}

bool PreInliner::isWorthInlining(const Candidate &Call) const {
  bool WasInlined =
      Call.Callee->getFunctionSamples()->getContext().hasAttribute(
          ContextWasInlined);
  if (Opts.Replay)
    return WasInlined;
  if (Call.Calls <= ColdCount)
    return Call.Size < Opts.ColdThreshold;
  double Heat = Call.Calls >= HottestCount ? 1
                                           : double(Call.Calls - ColdCount) /
                                                 (HottestCount - ColdCount);
  double Threshold =
      std::floor(Opts.HotThreshold * Heat * 100 + Opts.ColdThreshold + 1);
  return Call.Size < Threshold * (WasInlined ? Opts.PreviousInliningBonus : 1);
}

void PreInliner::inlineInto(FunctionId Function) {
  // This also merges the function's contexts that no caller has inlined.
  FunctionSamples *Base = Tracker.getBaseSamplesFor(Function);
  if (!Base)
    return;
  ContextTrieNode &Node = *Tracker.getContextNodeForProfile(Base);
  uint64_t Size = sizeOf(Node);
  uint64_t Limit = std::max<uint64_t>(
      std::min<uint64_t>(Size * Opts.GrowthLimit, Opts.MaxSizeLimit),
      Opts.MinSizeLimit);

  std::priority_queue<Candidate> Queue;
  addCallsOf(Node, Queue);
  while (!Queue.empty() && Size < Limit) {
    Candidate Call = Queue.top();
    Queue.pop();
    if (!isWorthInlining(Call))
      continue;
    FunctionSamples *Profile = Call.Callee->getFunctionSamples();
    Tracker.markContextSamplesInlined(Profile);
    Profile->getContext().setAttribute(ContextShouldBeInlined);
    Size += Call.Size;
    addCallsOf(*Call.Callee, Queue);
  }
}

void pgo::preInline(ContextTree &Tree, InlinedSizes &Sizes,
                    ProfileSummary &Summary, const PreInlineOptions &Opts) {
  Tree.tracker().populateFuncToCtxtMap();
  PreInliner Inliner(Tree.tracker(), Sizes, Summary, Opts);
  for (FunctionId Function : Inliner.callersFirst())
    Inliner.inlineInto(Function);

  for (ContextTrieNode *Node : Tree.tracker())
    if (const FunctionSamples *Profile = Node->getFunctionSamples())
      if (!Tree.isRoot(Node->getParentContext()) &&
          !Profile->getContext().hasState(InlinedContext))
        Node->setFunctionSamples(nullptr);
  FunctionSamples::ProfileIsPreInlined = true;
}
