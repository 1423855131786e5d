//===- GraphViews.h - A call graph as a table, DOT or SVG -----------------===//

#ifndef LLVM_PGO_REPORT_GRAPHVIEWS_H
#define LLVM_PGO_REPORT_GRAPHVIEWS_H

#include "CallGraph/CallGraph.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

enum class GraphFormat { DOT, SVG, Table };

struct GraphViewOptions {
  GraphFormat Format = GraphFormat::DOT;
  /// How many of the hottest functions to show, or 0 for all.
  size_t Top = 0;
  Statistic EdgeLabel = Statistic::None, EdgeColor = Statistic::None;
  Statistic VertexLabel = Statistic::None, VertexColor = Statistic::None;

  bool shows(Statistic S) const {
    return S == EdgeLabel || S == EdgeColor || S == VertexLabel ||
           S == VertexColor;
  }
  bool showsPercentiles() const {
    return Format == GraphFormat::Table || shows(Statistic::Median) ||
           shows(Statistic::Pct90) || shows(Statistic::Pct99);
  }
};

/// Its DOT is that of llvm-xray graph.
Error writeGraph(const CallGraph &Graph, const GraphViewOptions &Opts,
                 raw_ostream &OS);

/// Demangled, without the hash that makes a static function's symbol unique.
std::string readableName(StringRef Symbol);

/// Such as "seconds".
StringRef unitName(CallGraph::CostUnit Unit);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_GRAPHVIEWS_H
