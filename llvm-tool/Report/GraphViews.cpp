//===- GraphViews.cpp - A call graph as a table, DOT or SVG ---------------===//

#include "Report/GraphViews.h"
#include "Report/Graphviz.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;
using namespace llvm::pgo;

std::string pgo::readableName(StringRef Symbol) {
  return demangle(Symbol.split(".__uniq.").first);
}

StringRef pgo::unitName(CallGraph::CostUnit Unit) {
  static constexpr StringLiteral Names[] = {"seconds", "ticks", "samples",
                                            "counts"};
  return Names[unsigned(Unit)];
}

static void printStatistic(const CallStats &Stats, Statistic S,
                           raw_ostream &OS) {
  if (S == Statistic::Count)
    OS << Stats.Count;
  else if (S != Statistic::None)
    OS << Stats.get(S);
}

/// A function that ends the attributes of one of \p Items, with its colour.
template <typename T>
static auto attributeCloser(const std::vector<T> &Items, Statistic Color,
                            raw_ostream &OS) {
  double Max = 0;
  for (const T &Item : Items)
    Max = std::max(Max, Item.Stats.get(Color));
  return [=, &OS](const T &Item) {
    if (Color != Statistic::None)
      OS << " color=\""
         << heatColor(Max ? std::sqrt(Item.Stats.get(Color) / Max) : 0) << '"';
    OS << "];\n";
  };
}

static void printDOT(const CallGraph &Graph, const GraphViewOptions &Opts,
                     raw_ostream &OS) {
  bool Records = Opts.VertexLabel != Statistic::None;
  OS << "digraph xray {\n";
  if (Records)
    OS << "node [shape=record];\n";

  auto CloseEdge = attributeCloser(Graph.Calls, Opts.EdgeColor, OS);
  for (const CallGraph::Call &C : Graph.Calls) {
    OS << 'F'
       << (C.Caller == CallGraph::Outside ? 0 : Graph.Functions[C.Caller].Id)
       << " -> F" << Graph.Functions[C.Callee].Id << " [label=\"";
    printStatistic(C.Stats, Opts.EdgeLabel, OS);
    OS << '"';
    CloseEdge(C);
  }

  auto CloseVertex = attributeCloser(Graph.Functions, Opts.VertexColor, OS);
  for (const CallGraph::Function &F : Graph.Functions) {
    OS << 'F' << F.Id << " [label=\"" << (Records ? "{" : "")
       << dotLabel(readableName(F.Name), Records);
    if (Records) {
      OS << '|';
      printStatistic(F.Stats, Opts.VertexLabel, OS);
      OS << '}';
    }
    OS << '"';
    CloseVertex(F);
  }
  OS << "}\n";
}

static void printTable(const CallGraph &Graph, const GraphViewOptions &Opts,
                       raw_ostream &OS) {
  auto Rows = to_vector(make_pointer_range(Graph.Functions));
  stable_sort(Rows, [](const auto *A, const auto *B) {
    return std::pair(A->Self, A->Stats.Count) >
           std::pair(B->Self, B->Stats.Count);
  });
  if (Opts.Top && Opts.Top < Rows.size())
    Rows.truncate(Opts.Top);

  OS << "Costs are in " << unitName(Graph.Unit) << ".\n"
     << " self%          self         total        count";
  if (Graph.HasDistributions)
    for (StringRef Name : {"min", "med", "90p", "99p", "max"})
      OS << right_justify(Name, 14);
  OS << "  function\n";

  const char *Cost =
      Graph.Unit == CallGraph::CostUnit::Seconds ? " %13.9f" : " %13.0f";
  double Total = Graph.totalCost();
  for (const CallGraph::Function *F : Rows) {
    const CallStats &S = F->Stats;
    OS << format("%6.2f", Total ? 100 * F->Self / Total : 0)
       << format(Cost, F->Self) << format(Cost, S.Sum)
       << format(" %12" PRIu64, S.Count);
    if (Graph.HasDistributions)
      for (double Value : {S.Min, S.Median, S.Pct90, S.Pct99, S.Max})
        OS << format(Cost, Value);
    OS << "  " << readableName(F->Name) << '\n';
  }
}

Error pgo::writeGraph(const CallGraph &Graph, const GraphViewOptions &Opts,
                      raw_ostream &OS) {
  for (Statistic S :
       {Opts.EdgeLabel, Opts.EdgeColor, Opts.VertexLabel, Opts.VertexColor})
    if (!Graph.HasDistributions &&
        !is_contained({Statistic::None, Statistic::Count, Statistic::Sum}, S))
      return makeError("only an XRay trace has the duration of each call",
                       "label and color by count or sum");
  if (Opts.Format == GraphFormat::Table) {
    printTable(Graph, Opts, OS);
    return Error::success();
  }

  std::string DOT;
  raw_string_ostream DOTStream(DOT);
  raw_ostream &Out = Opts.Format == GraphFormat::SVG ? DOTStream : OS;
  if (Opts.Top && Opts.Top < Graph.Functions.size())
    printDOT(hottestPart(Graph, Opts.Top), Opts, Out);
  else
    printDOT(Graph, Opts, Out);
  if (Opts.Format == GraphFormat::DOT)
    return Error::success();
  Expected<std::string> SVG = layOutAsSVG(DOT);
  if (!SVG)
    return SVG.takeError();
  OS << *SVG;
  return Error::success();
}
