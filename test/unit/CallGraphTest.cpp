//===- CallGraphTest.cpp - Properties of the call-graph model -------------===//

#include "CallGraph/CallGraph.h"
#include "CallGraph/Durations.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"
#include <map>
#include <random>
#include <set>

using namespace llvm;
using namespace llvm::pgo;

TEST(Durations, SelectsAsASortedListDoes) {
  std::mt19937_64 Random(1); // NOLINT(bugprone-random-generator-seed)
  Durations Merged;
  std::vector<uint64_t> All;
  for (unsigned Size : {5, 8191, 8192, 1, 30000}) {
    Durations Part;
    for (unsigned I = 0; I != Size; ++I) {
      unsigned Bits = 1 + Random() % 40;
      All.push_back(Random() >> (64 - Bits));
      Part.add(All.back());
    }
    Merged.add(Part);
    sort(All);
    for (unsigned Step = 0; Step <= 20; ++Step) {
      size_t Rank = (All.size() - 1) * Step / 20;
      ASSERT_EQ(Merged.select(Rank), All[Rank]);
    }
  }
}

TEST(CallGraph, RecursionCountsOnceInAStack) {
  std::mt19937 Random(2); // NOLINT(bugprone-random-generator-seed)
  CallGraphBuilder Builder;
  std::vector<double> Totals(6);
  std::map<std::pair<uint32_t, uint32_t>, double> CallTotals;
  for (size_t I = 0; I != Totals.size(); ++I)
    Builder.addFunction("f");
  for (int Sample = 0; Sample != 500; ++Sample) {
    std::set<uint32_t> Functions;
    std::set<std::pair<uint32_t, uint32_t>> Calls;
    uint32_t Frame = CallGraph::Outside;
    for (unsigned Depth = 1 + Random() % 9; Depth; --Depth) {
      uint32_t F = Random() % Totals.size();
      if (Frame != CallGraph::Outside)
        Calls.emplace(Builder.Graph.Stacks[Frame].Function, F);
      Functions.insert(F);
      Frame = Builder.frame(Frame, F);
    }
    ++Builder.Graph.Stacks[Frame].Self;
    for (uint32_t F : Functions)
      ++Totals[F];
    for (auto Call : Calls)
      ++CallTotals[Call];
  }
  Builder.sumStacks();
  for (auto [F, Total] : zip_equal(Builder.Graph.Functions, Totals))
    EXPECT_EQ(F.Stats.Sum, Total);
  ASSERT_EQ(Builder.Graph.Calls.size(), CallTotals.size());
  for (const CallGraph::Call &C : Builder.Graph.Calls)
    EXPECT_EQ(C.Stats.Sum, CallTotals.at({C.Caller, C.Callee}));
}

TEST(CallGraph, AllCostReachesTheRoots) {
  std::mt19937 Random(3); // NOLINT(bugprone-random-generator-seed)
  for (unsigned NumCalls = 0; NumCalls < 120; NumCalls += 4) {
    CallGraphBuilder Builder;
    constexpr unsigned NumFunctions = 40;
    for (unsigned I = 0; I != NumFunctions; ++I) {
      uint32_t F = Builder.addFunction("f");
      Builder.Graph.Functions[F].Self = Random() % 100;
    }
    for (unsigned I = 0; I != NumCalls; ++I)
      Builder.addCalls(Random() % NumFunctions, Random() % NumFunctions,
                       1 + Random() % 9);
    double AtRoots = 0;
    for (const CallGroups::Group &G : propagateCosts(Builder.Graph).Groups)
      if (!G.ExternalCalls)
        AtRoots += G.Self + G.Callees;
    EXPECT_NEAR(AtRoots, Builder.Graph.totalCost(), 1e-6);
  }
}
