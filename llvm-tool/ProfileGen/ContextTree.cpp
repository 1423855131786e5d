//===- ContextTree.cpp - A profile for each calling context ---------------===//

#include "ProfileGen/ContextTree.h"

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::sampleprof;

FunctionSamples &ContextTree::profileOf(ContextTrieNode &Node) {
  if (!Node.getFunctionSamples()) {
    Profiles.emplace_back().setFunction(Node.getFuncName());
    Node.setFunctionSamples(&Profiles.back());
  }
  return *Node.getFunctionSamples();
}

std::set<FunctionId> ContextTree::merge(ContextTree &Other) {
  std::map<FunctionId, uint64_t> Checksums;
  for (const FunctionSamples &Profile : Profiles)
    Checksums[Profile.getFunction()] = Profile.getFunctionHash();
  std::set<FunctionId> LeftOut;
  for (const FunctionSamples &Profile : Other.Profiles)
    if (auto Known = Checksums.find(Profile.getFunction());
        Known != Checksums.end() && Known->second != Profile.getFunctionHash())
      LeftOut.insert(Profile.getFunction());
  merge(root(), Other.root(), LeftOut);
  return LeftOut;
}

void ContextTree::merge(ContextTrieNode &Into, ContextTrieNode &From,
                        const std::set<FunctionId> &LeftOut) {
  // The callees of a function that is left out lose only their callers.
  bool IsLeftOut = LeftOut.count(From.getFuncName());
  if (const FunctionSamples *Source = From.getFunctionSamples();
      Source && !IsLeftOut) {
    FunctionSamples &Sum = profileOf(Into);
    Sum.merge(*Source);
    if (Source->getContext().hasAttribute(ContextWasInlined))
      Sum.getContext().setAttribute(ContextWasInlined);
  }
  for (ContextTrieNode &Child : make_second_range(From.getAllChildContext()))
    merge(IsLeftOut
              ? *root().getOrCreateChildContext({0, 0}, Child.getFuncName())
              : *Into.getOrCreateChildContext(Child.getCallSiteLoc(),
                                              Child.getFuncName()),
          Child, LeftOut);
}

void ContextTree::take(ContextTrieNode &Node, SampleContextFrameVector &Callers,
                       SampleProfileMap &Result) {
  Callers.emplace_back(Node.getFuncName(), LineLocation(0, 0));
  if (FunctionSamples *Profile = Node.getFunctionSamples()) {
    Profile->getContext().setContext(Contexts.emplace_back(Callers));
    SampleContext Key = Profile->getContext();
    Result.try_emplace(Key, std::move(*Profile));
  }
  for (ContextTrieNode &Child : make_second_range(Node.getAllChildContext())) {
    Callers.back().Location = Child.getCallSiteLoc();
    take(Child, Callers, Result);
  }
  Callers.pop_back();
}

SampleProfileMap ContextTree::takeProfiles() {
  SampleProfileMap Result;
  SampleContextFrameVector Callers;
  for (ContextTrieNode &Node : make_second_range(root().getAllChildContext()))
    take(Node, Callers, Result);
  root().getAllChildContext().clear();
  Profiles.clear();
  return Result;
}

ContextTrieNode &ContextFinder::operator[](PathID Path) {
  Nodes.resize(Paths.size());
  if (!Nodes[Path]) {
    PathID Parent = Paths.parent(Path);
    SourceFrame Caller =
        Parent == EmptyPath ? SourceFrame() : Frames[Paths.label(Parent)];
    Nodes[Path] = (*this)[Parent].getOrCreateChildContext(
        {Caller.Location, Caller.Discriminator},
        FunctionId(Frames[Paths.label(Path)].Function));
  }
  return *Nodes[Path];
}
