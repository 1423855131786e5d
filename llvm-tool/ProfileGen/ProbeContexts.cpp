//===- ProbeContexts.cpp - Context-sensitive profiles by probe ------------===//
//
// A probe knows what it was inlined into, so ranges need no cutting. A context
// is the frames of each call's probe, and then those of the probe that ran.
//
//===----------------------------------------------------------------------===//

#include "Binary/PseudoProbes.h"
#include "ProfileGen/ContextTree.h"
#include "ProfileGen/TailCalls.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

void pgo::shortenCallContexts(AddressCounts &Counts,
                              const GenerationOptions &Opts) {
  PathTrie Short;
  std::vector<std::optional<PathID>> Known(Counts.Paths.size());
  for (CountedPair &Pair :
       concat<CountedPair>(Counts.Ranges, Counts.Branches)) {
    std::optional<PathID> &Path = Known[Pair.Path];
    if (!Path) {
      auto Calls = Counts.Paths.labels(Pair.Path);
      shortenPath(Calls, Opts.MaxRecursionCycle,
                  std::min(Opts.MaxContextDepth, Opts.MaxCallDepth));
      Path = Short.find(Calls);
    }
    Pair.Path = *Path;
  }
  Counts.Paths = std::move(Short);
  Counts.normalize();
}

namespace {

using InlineNode = MCDecodedPseudoProbeInlineTree;

class ProbeContextBuilder {
public:
  ProbeContextBuilder(ProfiledBinary &Binary, const AddressCounts &Counts,
                      const GenerationOptions &Opts, ContextTree &Tree)
      : Binary(Binary), Probes(Binary.probes()), Counts(Counts), Opts(Opts),
        Tree(Tree), Nodes(Tree, Paths, Frames) {
    if (Opts.InferTailCalls)
      TailCalls.emplace(Binary, Counts.Branches, Opts.MaxTailCalls);
  }

  void addContext(PathID CallPath, ArrayRef<CountedPair> Ranges,
                  ArrayRef<CountedPair> Branches);

private:
  using Labels = SmallVector<uint64_t, 2>;

  /// Frames that a probe, or an inlined body, adds to a context.
  struct Extension {
    Labels Frames;
    /// Whether a call above them has no probe, so the context starts anew.
    bool Restarts = false;
    const ProfiledFunction *Function = nullptr;
  };

  Extension extensionOf(const InlineNode &Node, uint32_t Index);
  const Extension &callAt(uint64_t Address);
  void appendCall(uint64_t Call, const ProfiledFunction *Callee,
                  SmallVectorImpl<uint64_t> &Context);
  ContextTrieNode &nodeOf(const MCDecodedPseudoProbe &Probe);
  void addBlock(const MCDecodedPseudoProbe &Probe, uint64_t Count);
  void addCall(const CountedPair &Branch);

  ProfiledBinary &Binary;
  const PseudoProbes &Probes;
  const AddressCounts &Counts;
  const GenerationOptions &Opts;
  ContextTree &Tree;
  std::optional<TailCallGraph> TailCalls;

  PathTrie Paths;
  FrameTable Frames;
  ContextFinder Nodes;
  DenseMap<uint64_t, Extension> CallExtensions;
  DenseMap<const InlineNode *, Extension> BodyExtensions;
  DenseSet<std::pair<const FunctionSamples *, const InlineNode *>> Zeroed;

  /// Of the current context: its last call, and the frames before that.
  std::optional<uint64_t> LastCall;
  SmallVector<uint64_t, 64> Outer;
  SmallDenseMap<const InlineNode *, ContextTrieNode *, 8> Found;
};

} // namespace

ProbeContextBuilder::Extension
ProbeContextBuilder::extensionOf(const InlineNode &Leaf, uint32_t Index) {
  Extension Result;
  for (const InlineNode *Node = &Leaf; Node && !Result.Restarts;) {
    Result.Frames.push_back(
        Frames.intern({Probes.describe(*Node).FuncName, Index}));
    Index = std::get<1>(Node->getInlineSite());
    Node = PseudoProbes::callerOf(*Node);
    Result.Restarts = Node && !Index;
  }
  std::reverse(Result.Frames.begin(), Result.Frames.end());
  return Result;
}

const ProbeContextBuilder::Extension &
ProbeContextBuilder::callAt(uint64_t Address) {
  auto [Known, IsNew] = CallExtensions.try_emplace(Address);
  if (IsNew) {
    if (const auto *Probe = Probes.getCallProbeForAddr(Address))
      Known->second =
          extensionOf(*Probe->getInlineTreeNode(), Probe->getIndex());
    else
      Known->second.Restarts = true;
    Known->second.Function = Binary.functions().find(Address);
  }
  return Known->second;
}

void ProbeContextBuilder::appendCall(uint64_t Call,
                                     const ProfiledFunction *Callee,
                                     SmallVectorImpl<uint64_t> &Context) {
  auto Append = [&](uint64_t Address) {
    const Extension &E = callAt(Address);
    if (E.Restarts)
      Context.clear();
    append_range(Context, E.Frames);
  };
  Append(Call);
  if (TailCalls)
    for_each(TailCalls->jumpsBetween(Call, Callee), Append);
}

ContextTrieNode &
ProbeContextBuilder::nodeOf(const MCDecodedPseudoProbe &Probe) {
  const InlineNode &Body = *Probe.getInlineTreeNode();
  ContextTrieNode *&Node = Found[&Body];
  if (Node)
    return *Node;

  Extension &Inner = BodyExtensions[&Body];
  if (Inner.Frames.empty()) {
    Inner = extensionOf(Body, 0);
    Inner.Function = Binary.functions().find(Probe.getAddress());
  }
  SmallVector<uint64_t, 64> Context;
  if (LastCall && !Inner.Restarts) {
    Context = Outer;
    appendCall(*LastCall, Inner.Function, Context);
  }
  append_range(Context, ArrayRef(Inner.Frames).drop_back());
  shortenPath(Context, Opts.MaxRecursionCycle, Opts.MaxContextDepth);
  Node = &Nodes[Paths.child(Paths.find(Context), Inner.Frames.back())];

  FunctionSamples &Profile = Tree.profileOf(*Node);
  Profile.setFunctionHash(Probes.describe(Body).FuncHash);
  if (Body.hasInlineSite())
    Profile.getContext().setAttribute(ContextWasInlined);
  return *Node;
}

void ProbeContextBuilder::addBlock(const MCDecodedPseudoProbe &Probe,
                                   uint64_t Count) {
  const InlineNode &Body = *Probe.getInlineTreeNode();
  ContextTrieNode &Node = nodeOf(Probe);
  FunctionSamples &Profile = *Node.getFunctionSamples();
  // The compiler infers the count of a missing probe, but takes a 0 for cold.
  if (Zeroed.insert({&Profile, &Body}).second)
    for (const MCDecodedPseudoProbe &Other : Body.getProbes())
      Profile.addBodySamples(Other.getIndex(), Other.getDiscriminator(), 0);
  Profile.addBodySamples(Probe.getIndex(), Probe.getDiscriminator(), Count);
  Profile.addTotalSamples(Count);
  if (!Probe.isEntry())
    return;
  Profile.addHeadSamples(Count);

  // No branch enters an inlined function, so its entry counts as the call.
  const InlineNode *Inliner = PseudoProbes::callerOf(Body);
  if (!Inliner || Tree.isRoot(Node.getParentContext()))
    return;
  uint32_t CallProbe = Node.getCallSiteLoc().LineOffset;
  FunctionSamples &Caller = Tree.profileOf(*Node.getParentContext());
  Caller.setFunctionHash(Probes.describe(*Inliner).FuncHash);
  Caller.addBodySamples(CallProbe, 0, Count);
  Caller.addTotalSamples(Count);
  Caller.addCalledTargetSamples(CallProbe, 0, Node.getFuncName(), Count);
}

void ProbeContextBuilder::addCall(const CountedPair &Branch) {
  const MCDecodedPseudoProbe *Probe = Probes.getCallProbeForAddr(Branch.From);
  if (!Probe)
    return;
  FunctionSamples &Profile = *nodeOf(*Probe).getFunctionSamples();
  Profile.addBodySamples(Probe->getIndex(), 0, Branch.Count);
  Profile.addTotalSamples(Branch.Count);
  if (StringRef Callee = Binary.calleeAt(Branch.To); !Callee.empty())
    Profile.addCalledTargetSamples(Probe->getIndex(), Probe->getDiscriminator(),
                                   FunctionId(Callee), Branch.Count);
}

void ProbeContextBuilder::addContext(PathID CallPath,
                                     ArrayRef<CountedPair> Ranges,
                                     ArrayRef<CountedPair> Branches) {
  Found.clear();
  Outer.clear();
  LastCall.reset();
  for (uint64_t Call : Counts.Paths.labels(CallPath)) {
    if (LastCall)
      appendCall(*LastCall, callAt(Call).Function, Outer);
    LastCall = Call;
  }

  forEachSpan(Ranges, [&](uint64_t First, uint64_t Last, uint64_t Count) {
    for (const MCDecodedPseudoProbe &Probe :
         Probes.getAddress2ProbesMap().find(First, Last + 1))
      if (Count && Probe.isBlock())
        addBlock(Probe, Count);
  });
  for (const CountedPair &Branch : Branches)
    addCall(Branch);
}

void pgo::buildProbeContexts(ProfiledBinary &Binary,
                             const AddressCounts &Counts,
                             const GenerationOptions &Opts, ContextTree &Tree) {
  ProbeContextBuilder Builder(Binary, Counts, Opts, Tree);
  Counts.forEachContext([&](PathID Path, ArrayRef<CountedPair> Ranges,
                            ArrayRef<CountedPair> Branches) {
    Builder.addContext(Path, Ranges, Branches);
  });
}
