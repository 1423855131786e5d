//===- TailCalls.cpp - Infers the frames that tail calls remove -----------===//

#include "ProfileGen/TailCalls.h"

using namespace llvm;
using namespace llvm::pgo;

TailCallGraph::TailCallGraph(ProfiledBinary &Binary,
                             ArrayRef<CountedPair> Branches, unsigned MaxLength)
    : MaxLength(std::min<size_t>(MaxLength, MaxPathLength)) {
  DenseSet<std::pair<uint64_t, uint64_t>> Distinct;
  for (const CountedPair &Branch : Branches)
    Distinct.insert({Branch.From, Branch.To});
  std::vector<std::pair<uint64_t, uint64_t>> Edges(Distinct.begin(),
                                                   Distinct.end());
  sort(Edges);

  auto AddOnce = [](auto &List, auto Item) {
    if (!is_contained(List, Item))
      List.push_back(Item);
  };
  for (auto [From, To] : Edges) {
    const MachineInstruction *I = Binary.instructions().at(From);
    if (!I || !I->isTransfer() || I->isReturn() ||
        I->Kind == InstructionKind::ConditionalJump)
      continue;
    Function Source = Binary.functions().find(From);
    Function Target = Binary.functions().find(To);
    if (!Source || !Target)
      continue;
    if (I->isCall()) {
      AddOnce(Callees[From], Target);
    } else if (Source != Target) {
      AddOnce(Jumps[Source], std::pair(From, Target));
      JumpTargets.insert(Target);
    }
  }
}

/// Counts, up to two, the chains to one goal that visit no function twice.
class TailCallGraph::Search {
public:
  Search(const TailCallGraph &Graph, Function Goal)
      : Graph(Graph), Goal(Goal) {}

  void explore(Function From) {
    if (From == Goal) {
      ++Chains;
      Found = Current;
      return;
    }
    auto Out = Graph.Jumps.find(From);
    if (Out == Graph.Jumps.end() || Current.size() == Graph.MaxLength ||
        !Closed.insert(From).second)
      return;
    unsigned Before = Chains;
    for (auto [Jump, To] : Out->second) {
      if (Chains > 1)
        return;
      Current.push_back(Jump);
      explore(To);
      Current.pop_back();
    }
    // A dead end stays closed, which keeps the search linear.
    if (Chains > Before)
      Closed.erase(From);
  }

  unsigned Chains = 0;
  SmallVector<uint64_t, 1> Found;

private:
  const TailCallGraph &Graph;
  Function Goal;
  SmallVector<uint64_t, 1> Current;
  DenseSet<Function> Closed;
};

ArrayRef<uint64_t> TailCallGraph::jumpsBetween(uint64_t Call, Function Callee) {
  if (!JumpTargets.contains(Callee))
    return {};
  auto [Chain, IsNew] = Chains.try_emplace({Call, Callee});
  auto Called = Callees.find(Call);
  if (IsNew && Called != Callees.end() &&
      !is_contained(Called->second, Callee)) {
    Search S(*this, Callee);
    for (Function First : Called->second)
      S.explore(First);
    if (S.Chains == 1)
      Chain->second = std::move(S.Found);
  }
  return Chain->second;
}
