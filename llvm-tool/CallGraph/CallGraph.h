//===- CallGraph.h - Who calls whom, and at what cost ---------------------===//
//
// The one model behind every view. XRay traces, gmon files, recordings and
// profiles are each turned into it, and Report/ knows nothing else of them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_CALLGRAPH_CALLGRAPH_H
#define LLVM_PGO_CALLGRAPH_CALLGRAPH_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <cstdint>
#include <string>
#include <vector>

namespace llvm::pgo {

enum class Statistic { None, Count, Min, Median, Pct90, Pct99, Max, Sum };

/// A set of calls. The cost of a call includes that of the calls that it makes.
struct CallStats {
  uint64_t Count = 0;
  double Sum = 0;
  /// These need a trace of every call: see CallGraph::HasDistributions.
  double Min = 0, Median = 0, Pct90 = 0, Pct99 = 0, Max = 0;

  double get(Statistic S) const;
};

struct CallGraph {
  enum class CostUnit { Seconds, Ticks, Samples, Counts };

  /// The caller of a function whose real caller was not seen.
  static constexpr uint32_t Outside = UINT32_MAX;

  struct Function {
    /// The symbol, not demangled.
    std::string Name;
    /// What DOT calls it: unique, and never 0, which is Outside.
    uint32_t Id = 0;
    /// The cost of its own code.
    double Self = 0;
    CallStats Stats;
  };

  /// All calls from one function to another, by their index in Functions.
  struct Call {
    uint32_t Caller, Callee;
    CallStats Stats;
  };

  /// A node in the tree of sampled stacks. Parents come before their children.
  struct Frame {
    /// An index in Stacks, or Outside.
    uint32_t Parent;
    uint32_t Function;
    double Self = 0;
  };

  CostUnit Unit = CostUnit::Samples;
  bool HasDistributions = false;
  std::vector<Function> Functions;
  std::vector<Call> Calls;
  std::vector<Frame> Stacks;

  double totalCost() const;
};

/// Fills a graph without repeating a call or a frame.
class CallGraphBuilder {
public:
  uint32_t addFunction(std::string Name);
  void addCalls(uint32_t Caller, uint32_t Callee, uint64_t Count);
  /// The frame of \p Function under the frame \p Parent.
  uint32_t frame(uint32_t Parent, uint32_t Function);

  /// Sets the total cost of functions and calls from the stacks, counting a
  /// recursive function once in each.
  void sumStacks();

  CallGraph Graph;

private:
  uint32_t call(uint32_t Caller, uint32_t Callee);

  DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> CallIndex, FrameIndex;
};

/// Functions that can all reach each other, and so are costed as one; a
/// function that is in no cycle is a group by itself.
struct CallGroups {
  struct Group {
    std::vector<uint32_t> Members;
    double Self = 0, Callees = 0;
    /// Calls from other groups, and between different members.
    uint64_t ExternalCalls = 0, InternalCalls = 0;
  };
  /// Callees come before their callers.
  std::vector<Group> Groups;
  /// For each function, the index of its group, and the cost of its calls to
  /// other groups.
  std::vector<uint32_t> GroupOf;
  std::vector<double> InCallees;
};

/// Estimates total costs where there are no stacks, as gprof does: the cost of
/// a group is shared among its callers in proportion to their calls.
CallGroups propagateCosts(CallGraph &Graph);

/// Drops the functions that have no cost and are in no call or stack.
CallGraph withoutUnusedFunctions(CallGraph Graph);

/// The \p Limit functions under which most is spent and the main calls between
/// them, few enough to be laid out and read. Stacks are dropped.
CallGraph hottestPart(const CallGraph &Graph, size_t Limit);

} // namespace llvm::pgo

#endif // LLVM_PGO_CALLGRAPH_CALLGRAPH_H
