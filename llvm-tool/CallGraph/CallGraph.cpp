//===- CallGraph.cpp - Who calls whom, and at what cost -------------------===//

#include "CallGraph/CallGraph.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/ErrorHandling.h"

using namespace llvm;
using namespace llvm::pgo;

double CallStats::get(Statistic S) const {
  switch (S) {
  case Statistic::None:
    return 0;
  case Statistic::Count:
    return Count;
  case Statistic::Min:
    return Min;
  case Statistic::Median:
    return Median;
  case Statistic::Pct90:
    return Pct90;
  case Statistic::Pct99:
    return Pct99;
  case Statistic::Max:
    return Max;
  case Statistic::Sum:
    return Sum;
  }
  llvm_unreachable("unknown statistic");
}

double CallGraph::totalCost() const {
  double Total = 0;
  for (const Function &F : Functions)
    Total += F.Self;
  return Total;
}

uint32_t CallGraphBuilder::addFunction(std::string Name) {
  CallGraph::Function &F = Graph.Functions.emplace_back();
  F.Name = std::move(Name);
  F.Id = Graph.Functions.size();
  return F.Id - 1;
}

uint32_t CallGraphBuilder::call(uint32_t Caller, uint32_t Callee) {
  auto [It, New] = CallIndex.try_emplace({Caller, Callee}, Graph.Calls.size());
  if (New)
    Graph.Calls.push_back({Caller, Callee, {}});
  return It->second;
}

void CallGraphBuilder::addCalls(uint32_t Caller, uint32_t Callee,
                                uint64_t Count) {
  Graph.Calls[call(Caller, Callee)].Stats.Count += Count;
  Graph.Functions[Callee].Stats.Count += Count;
}

uint32_t CallGraphBuilder::frame(uint32_t Parent, uint32_t Function) {
  auto [It, New] =
      FrameIndex.try_emplace({Parent, Function}, Graph.Stacks.size());
  if (New)
    Graph.Stacks.push_back({Parent, Function});
  return It->second;
}

void CallGraphBuilder::sumStacks() {
  // Number the frames in preorder, so that a subtree is an interval. A frame
  // repeats its function or call if it lies in the last interval counted.
  ArrayRef<CallGraph::Frame> Stacks = Graph.Stacks;
  std::vector<double> Total(Stacks.size());
  std::vector<uint32_t> Size(Stacks.size(), 1);
  for (size_t I : reverse(seq(Stacks.size()))) {
    Total[I] += Stacks[I].Self;
    if (uint32_t Parent = Stacks[I].Parent; Parent != CallGraph::Outside) {
      Total[Parent] += Total[I];
      Size[Parent] += Size[I];
    }
  }
  std::vector<uint32_t> Preorder(Stacks.size()), NextChild(Stacks.size());
  uint32_t NextRoot = 0;
  for (auto [I, F] : enumerate(Stacks)) {
    uint32_t &Next =
        F.Parent == CallGraph::Outside ? NextRoot : NextChild[F.Parent];
    Preorder[Next] = I;
    NextChild[I] = Next + 1;
    Next += Size[I];
  }

  std::vector<uint32_t> FunctionEnd(Graph.Functions.size());
  std::vector<uint32_t> CallEnd(Graph.Calls.size() + Stacks.size());
  for (uint32_t Position : seq<uint32_t>(Preorder.size())) {
    uint32_t I = Preorder[Position];
    auto CountOnce = [&](CallStats &Stats, uint32_t &End) {
      if (Position < End)
        return;
      Stats.Sum += Total[I];
      End = Position + Size[I];
    };
    const CallGraph::Frame &F = Stacks[I];
    CountOnce(Graph.Functions[F.Function].Stats, FunctionEnd[F.Function]);
    if (F.Parent != CallGraph::Outside) {
      uint32_t C = call(Stacks[F.Parent].Function, F.Function);
      CountOnce(Graph.Calls[C].Stats, CallEnd[C]);
    }
  }
}

namespace {
struct Vertex {
  SmallVector<Vertex *, 2> Callees;
};
} // namespace

template <> struct llvm::GraphTraits<Vertex *> {
  using NodeRef = Vertex *;
  using ChildIteratorType = Vertex **;
  static NodeRef getEntryNode(Vertex *V) { return V; }
  // NOLINTBEGIN(readability-identifier-naming): GraphTraits fixes the names.
  static ChildIteratorType child_begin(Vertex *V) { return V->Callees.begin(); }
  static ChildIteratorType child_end(Vertex *V) { return V->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

static CallGroups findGroups(const CallGraph &Graph) {
  std::vector<Vertex> Vertices(Graph.Functions.size());
  Vertex Root;
  for (Vertex &V : Vertices)
    Root.Callees.push_back(&V);
  for (const CallGraph::Call &C : Graph.Calls)
    if (C.Caller != CallGraph::Outside)
      Vertices[C.Caller].Callees.push_back(&Vertices[C.Callee]);

  CallGroups Result;
  Result.GroupOf.resize(Vertices.size());
  for (auto It = scc_begin(&Root); It->front() != &Root; ++It) {
    CallGroups::Group &G = Result.Groups.emplace_back();
    for (const Vertex *V : *It) {
      uint32_t F = V - Vertices.data();
      G.Members.push_back(F);
      G.Self += Graph.Functions[F].Self;
      Result.GroupOf[F] = Result.Groups.size() - 1;
    }
  }
  return Result;
}

CallGroups pgo::propagateCosts(CallGraph &Graph) {
  CallGroups Result = findGroups(Graph);
  auto GroupOf = [&](uint32_t F) -> CallGroups::Group & {
    return Result.Groups[Result.GroupOf[F]];
  };
  std::vector<CallGraph::Call *> BetweenGroups;
  for (CallGraph::Call &C : Graph.Calls) {
    CallGroups::Group &Callee = GroupOf(C.Callee);
    if (C.Caller == CallGraph::Outside || &GroupOf(C.Caller) != &Callee) {
      Callee.ExternalCalls += C.Stats.Count;
      if (C.Stats.Count)
        BetweenGroups.push_back(&C);
    } else if (C.Caller != C.Callee) {
      Callee.InternalCalls += C.Stats.Count;
    }
  }

  // A group's cost is complete once its own calls are done. Within a function
  // the order is gprof's, so that sums round as its sums do.
  std::reverse(BetweenGroups.begin(), BetweenGroups.end());
  auto Turn = [&](const CallGraph::Call *C) {
    return C->Caller == CallGraph::Outside ? C->Caller
                                           : Result.GroupOf[C->Caller];
  };
  stable_sort(BetweenGroups,
              [&](auto *A, auto *B) { return Turn(A) < Turn(B); });
  Result.InCallees.resize(Graph.Functions.size());
  for (CallGraph::Call *C : BetweenGroups) {
    const CallGroups::Group &Callee = GroupOf(C->Callee);
    double Share = double(C->Stats.Count) / Callee.ExternalCalls;
    C->Stats.Sum = Callee.Self * Share + Callee.Callees * Share;
    if (C->Caller == CallGraph::Outside)
      continue;
    Result.InCallees[C->Caller] += C->Stats.Sum;
    GroupOf(C->Caller).Callees += C->Stats.Sum;
  }
  for (auto [F, InCallees] : zip_equal(Graph.Functions, Result.InCallees))
    F.Stats.Sum = F.Self + InCallees;
  return Result;
}

CallGraph pgo::withoutUnusedFunctions(CallGraph Graph) {
  auto ForEachUse = [&](auto Visit) {
    for (CallGraph::Call &C : Graph.Calls) {
      Visit(C.Callee);
      if (C.Caller != CallGraph::Outside)
        Visit(C.Caller);
    }
    for (CallGraph::Frame &F : Graph.Stacks)
      Visit(F.Function);
  };
  std::vector<bool> Used(Graph.Functions.size());
  ForEachUse([&](uint32_t F) { Used[F] = true; });
  std::vector<uint32_t> NewIndex;
  for (CallGraph::Function &F : std::exchange(Graph.Functions, {})) {
    bool Keep = F.Self || Used[NewIndex.size()];
    NewIndex.push_back(Graph.Functions.size());
    if (Keep)
      Graph.Functions.push_back(std::move(F));
  }
  ForEachUse([&](uint32_t &F) { F = NewIndex[F]; });
  return Graph;
}

CallGraph pgo::hottestPart(const CallGraph &Graph, size_t Limit) {
  // A function that never returned has no cost of its own on record.
  std::vector<double> Weight(Graph.Functions.size());
  for (const CallGraph::Call &C : Graph.Calls)
    if (C.Caller != CallGraph::Outside && !Graph.Functions[C.Caller].Stats.Sum)
      Weight[C.Caller] += C.Stats.Sum;
  auto Key = [&](uint32_t F) {
    const CallStats &Stats = Graph.Functions[F].Stats;
    return std::pair(Weight[F] + Stats.Sum, Stats.Count);
  };
  auto Order = to_vector(seq<uint32_t>(Graph.Functions.size()));
  stable_sort(Order, [&](uint32_t A, uint32_t B) { return Key(A) > Key(B); });
  Order.truncate(std::min(Limit, Order.size()));

  CallGraph Result;
  Result.Unit = Graph.Unit;
  Result.HasDistributions = Graph.HasDistributions;
  constexpr uint32_t Dropped = CallGraph::Outside - 1;
  std::vector<uint32_t> NewIndex(Graph.Functions.size(), Dropped);
  for (uint32_t F : Order) {
    NewIndex[F] = Result.Functions.size();
    Result.Functions.push_back(Graph.Functions[F]);
  }

  std::vector<CallGraph::Call> Calls;
  for (CallGraph::Call C : Graph.Calls) {
    C.Callee = NewIndex[C.Callee];
    if (C.Caller != CallGraph::Outside)
      C.Caller = NewIndex[C.Caller];
    if (C.Caller != Dropped && C.Callee != Dropped)
      Calls.push_back(C);
  }
  stable_sort(Calls, [](const auto &A, const auto &B) {
    return std::pair(A.Stats.Sum, A.Stats.Count) >
           std::pair(B.Stats.Sum, B.Stats.Count);
  });
  // Layout time grows steeply with the calls per function. Beyond the heaviest
  // calls, each function keeps its main caller.
  std::vector<bool> HasCaller(Order.size());
  for (const CallGraph::Call &C : Calls) {
    if (Result.Calls.size() < 2 * Limit || !HasCaller[C.Callee])
      Result.Calls.push_back(C);
    if (C.Caller != C.Callee)
      HasCaller[C.Callee] = true;
  }
  return Result;
}
