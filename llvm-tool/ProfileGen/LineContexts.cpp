//===- LineContexts.cpp - Context-sensitive profiles by line --------------===//
//
// An inlined call is a frame like any other, so a range that runs through one
// is counted in two contexts:
//
//   main:1  main:3 @ foo:1  main:3 @ foo:2  main:4
//   [main]  [------- main:3 @ foo -------]  [main]
//
//===----------------------------------------------------------------------===//

#include "ProfileGen/ContextTree.h"
#include "ProfileGen/FlatProfile.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

namespace {

class ContextSymbolizer {
public:
  ContextSymbolizer(ProfiledBinary &Binary, const PathTrie &Calls,
                    const GenerationOptions &Opts, AddressCounts &Result)
      : Binary(Binary), Calls(Calls), Opts(Opts), Result(Result) {}

  void addRange(const CountedPair &Range);
  void addBranch(const CountedPair &Branch);

private:
  /// Consecutive instructions of one scope.
  struct Piece {
    uint64_t First, Last;
    const SourceScope *Scope;
  };
  using Labels = SmallVector<uint64_t, 2>;

  ArrayRef<Piece> piecesOf(const CountedPair &Range);
  Labels framesOf(SourceLocation Location);
  PathID contextOf(PathID CallPath, const SourceScope *Scope);

  ProfiledBinary &Binary;
  const PathTrie &Calls;
  const GenerationOptions &Opts;
  AddressCounts &Result;

  DenseMap<std::pair<uint64_t, uint64_t>, SmallVector<Piece, 1>> Pieces;
  DenseMap<uint64_t, Labels> CallFrames;
  /// The frames of a scope's callers, and then its own.
  DenseMap<const SourceScope *, Labels> ScopeFrames;
  DenseMap<std::pair<PathID, const SourceScope *>, PathID> Contexts;
};

} // namespace

ArrayRef<ContextSymbolizer::Piece>
ContextSymbolizer::piecesOf(const CountedPair &Range) {
  SmallVector<Piece, 1> &Found = Pieces[{Range.From, Range.To}];
  if (Found.empty())
    Binary.instructions().forEach(
        Range.From, Range.To, [&](const MachineInstruction &I) {
          const SourceScope *Scope = Binary.debugInfo().locate(I.Address).Scope;
          if (Found.empty() || Found.back().Scope != Scope)
            Found.push_back({I.Address, 0, Scope});
          Found.back().Last = I.Address;
        });
  return Found;
}

ContextSymbolizer::Labels ContextSymbolizer::framesOf(SourceLocation Location) {
  Labels Frames;
  for (; Location; Location = Location.caller()) {
    auto [Line, Discriminator] = placeOf(Binary, Location);
    Frames.push_back(
        Result.Frames.intern({Location.Scope->Name, Line, Discriminator}));
  }
  std::reverse(Frames.begin(), Frames.end());
  return Frames;
}

PathID ContextSymbolizer::contextOf(PathID CallPath, const SourceScope *Scope) {
  if (!Scope)
    return EmptyPath;
  PathID &Context = Contexts[{CallPath, Scope}];
  if (Context != EmptyPath)
    return Context;

  SmallVector<uint64_t, 64> Frames;
  for (uint64_t Call : Calls.labels(CallPath)) {
    auto [Known, IsNew] = CallFrames.try_emplace(Call);
    if (IsNew)
      Known->second = framesOf(Binary.debugInfo().locate(Call));
    // A caller without debug information ends the context, like another file.
    if (Known->second.empty())
      Frames.clear();
    append_range(Frames, Known->second);
  }
  Labels &Inner = ScopeFrames[Scope];
  if (Inner.empty()) {
    Inner = framesOf(SourceLocation{Scope}.caller());
    Inner.push_back(Result.Frames.intern({Scope->Name}));
  }
  append_range(Frames, ArrayRef(Inner).drop_back());
  shortenPath(Frames, Opts.MaxRecursionCycle, Opts.MaxContextDepth);
  Context = Result.Paths.child(Result.Paths.find(Frames), Inner.back());
  if (Scope->Caller)
    Result.InlinedPaths.insert(Context);
  return Context;
}

void ContextSymbolizer::addRange(const CountedPair &Range) {
  for (const Piece &P : piecesOf(Range))
    Result.Ranges.push_back(
        {P.First, P.Last, Range.Count, contextOf(Range.Path, P.Scope)});
}

void ContextSymbolizer::addBranch(const CountedPair &Branch) {
  const SourceScope *Scope = Binary.debugInfo().locate(Branch.From).Scope;
  Result.Branches.push_back(
      {Branch.From, Branch.To, Branch.Count, contextOf(Branch.Path, Scope)});
}

AddressCounts pgo::symbolizeContexts(ProfiledBinary &Binary,
                                     const AddressCounts &Counts,
                                     const GenerationOptions &Opts) {
  AddressCounts Result;
  Result.Contexts = AddressCounts::SourceFrames;
  ContextSymbolizer Symbolizer(Binary, Counts.Paths, Opts, Result);
  for (const CountedPair &Range : Counts.Ranges)
    Symbolizer.addRange(Range);
  for (const CountedPair &Branch : Counts.Branches)
    Symbolizer.addBranch(Branch);
  Result.normalize();
  return Result;
}

static void addLines(ProfiledBinary &Binary, ArrayRef<CountedPair> Ranges,
                     FunctionSamples &Profile) {
  forEachSpan(Ranges, [&](uint64_t First, uint64_t Last, uint64_t Count) {
    if (!Count)
      return;
    SourceLocation Previous;
    Binary.instructions().forEach(
        First, Last, [&](const MachineInstruction &I) {
          SourceLocation Location = Binary.debugInfo().locate(I.Address);
          if (!Location)
            return;
          if (Location != std::exchange(Previous, Location))
            raiseLineCount(Profile, Binary, Location, Count);
          Profile.addTotalSamples(Count);
        });
  });
}

static void addCall(ProfiledBinary &Binary, const CountedPair &Branch,
                    ContextTree &Tree, ContextTrieNode &Caller) {
  FunctionId Callee(Binary.calleeAt(Branch.To));
  if (Callee.empty())
    return;
  LineLocation CallSite(0, 0);
  SourceLocation Location = Binary.debugInfo().locate(Branch.From);
  if (Location && !Tree.isRoot(&Caller)) {
    auto [Line, Discriminator] = placeOf(Binary, Location);
    Tree.profileOf(Caller).addCalledTargetSamples(Line, Discriminator, Callee,
                                                  Branch.Count);
    // llvm-profgen keys this context by the discriminator as it is encoded.
    CallSite = {Line, Location.Discriminator};
  }
  Tree.profileOf(*Caller.getOrCreateChildContext(CallSite, Callee))
      .addHeadSamples(Branch.Count);
}

/// No branch enters an inlined function, so the count of its first line stands
/// in for that of the call.
static void addUnseenCalls(ContextTree &Tree, ContextTrieNode &Node) {
  for (ContextTrieNode &Child : make_second_range(Node.getAllChildContext()))
    addUnseenCalls(Tree, Child);
  const FunctionSamples *Callee = Node.getFunctionSamples();
  if (!Callee || Callee->getHeadSamples() ||
      Tree.isRoot(Node.getParentContext()))
    return;
  uint64_t Calls = std::max<uint64_t>(Callee->getHeadSamplesEstimate(),
                                      Callee->getBodySamples().empty());
  auto [Line, Discriminator] = Node.getCallSiteLoc();
  FunctionSamples &Caller = Tree.profileOf(*Node.getParentContext());
  Caller.addCalledTargetSamples(Line, Discriminator, Node.getFuncName(), Calls);
  Caller.addBodySamples(Line, Discriminator, Calls);
  Caller.addTotalSamples(Calls);
}

void pgo::buildLineContexts(ProfiledBinary &Binary, const AddressCounts &Counts,
                            const GenerationOptions &Opts, ContextTree &Tree) {
  ContextFinder Nodes(Tree, Counts.Paths, Counts.Frames);
  Counts.forEachContext([&](PathID Path, ArrayRef<CountedPair> Ranges,
                            ArrayRef<CountedPair> Branches) {
    ContextTrieNode &Node = Nodes[Path];
    if (Path != EmptyPath) {
      FunctionSamples &Profile = Tree.profileOf(Node);
      if (Counts.InlinedPaths.contains(Path))
        Profile.getContext().setAttribute(ContextWasInlined);
      addLines(Binary, Ranges, Profile);
    }
    for (const CountedPair &Branch : Branches)
      addCall(Binary, Branch, Tree, Node);
  });
  addUnseenCalls(Tree, Tree.root());

  for (ContextTrieNode *Node : Tree.tracker())
    if (FunctionSamples *Profile = Node->getFunctionSamples()) {
      if (Opts.SumTotals)
        Profile->updateTotalSamples();
      Profile->updateCallsiteSamples();
    }
}
