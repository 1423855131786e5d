//===- Graph.cpp - llvm-pgo graph -----------------------------------------===//

#include "CallGraph/CallGraphLoader.h"
#include "Commands/Command.h"
#include "Report/GraphViews.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::pgo;

static Error runGraph();
static Command Graph("graph", "Show a call graph with its costs", runGraph);

static cl::list<std::string>
    Inputs(cl::Positional, cl::OneOrMore,
           cl::desc("<XRay trace, recording, gmon file or sample profile>..."),
           cl::sub(Graph), cl::cat(toolOptions()));

static cl::list<std::string> Maps(
    "instr_map", cl::value_desc("[N=]file"),
    cl::desc("The binary, or a YAML map; with N=, that of XRay's object N"),
    cl::sub(Graph), cl::cat(toolOptions()));
static cl::alias MapsAlias("m", cl::desc("Alias for --instr_map"),
                           cl::aliasopt(Maps), cl::NotHidden);

static cl::opt<bool> Deduce(
    "deduce-sibling-calls",
    cl::desc("Deduce the exits that tail calls and exceptions leave out"),
    cl::sub(Graph), cl::cat(toolOptions()));
static cl::alias DeduceAlias("d", cl::desc("Alias for --deduce-sibling-calls"),
                             cl::aliasopt(Deduce), cl::NotHidden);

static cl::opt<bool> KeepGoing("keep-going",
                               cl::desc("Skip exits that match no entry"),
                               cl::sub(Graph), cl::cat(toolOptions()));
static cl::alias KeepGoingAlias("k", cl::desc("Alias for --keep-going"),
                                cl::aliasopt(KeepGoing), cl::NotHidden);

static cl::opt<std::string> Output("output", cl::desc("Write to this file"),
                                   cl::value_desc("file"), cl::init("-"),
                                   cl::sub(Graph), cl::cat(toolOptions()));
static cl::alias OutputAlias("o", cl::desc("Alias for --output"),
                             cl::aliasopt(Output), cl::NotHidden);

static cl::opt<GraphFormat> Format(
    "format", cl::desc("What to write"), cl::init(GraphFormat::DOT),
    cl::values(
        clEnumValN(GraphFormat::DOT, "dot", "Graphviz's language (default)"),
        clEnumValN(GraphFormat::SVG, "svg", "a drawing, made by Graphviz"),
        clEnumValN(GraphFormat::Table, "table", "a list of functions")),
    cl::sub(Graph), cl::cat(toolOptions()));

static cl::opt<unsigned> Top("top", cl::value_desc("N"),
                             cl::desc("Show the N hottest functions, or 0 for "
                                      "all (default: 50 for SVG, else all)"),
                             cl::sub(Graph), cl::cat(toolOptions()));

namespace {
struct StatisticFlag {
  StatisticFlag(StringRef Name, StringRef Letter, StringRef Description,
                StringRef AliasDescription)
      : Value(
            Name, cl::desc(Description), cl::init(Statistic::None),
            cl::values(clEnumValN(Statistic::None, "none", "nothing (default)"),
                       clEnumValN(Statistic::Count, "count", "number of calls"),
                       clEnumValN(Statistic::Min, "min", "shortest call"),
                       clEnumValN(Statistic::Median, "med", "median call"),
                       clEnumValN(Statistic::Pct90, "90p", "90th percentile"),
                       clEnumValN(Statistic::Pct99, "99p", "99th percentile"),
                       clEnumValN(Statistic::Max, "max", "longest call"),
                       clEnumValN(Statistic::Sum, "sum", "all calls together")),
            cl::sub(Graph), cl::cat(toolOptions())),
        Alias(Letter, cl::desc(AliasDescription), cl::aliasopt(Value),
              cl::NotHidden) {}

  cl::opt<Statistic> Value;
  cl::alias Alias;
};
} // namespace

static StatisticFlag EdgeLabel("edge-label", "e", "Label calls with",
                               "Alias for --edge-label");
static StatisticFlag VertexLabel("vertex-label", "v", "Label functions with",
                                 "Alias for --vertex-label");
static StatisticFlag EdgeColor("color-edges", "c", "Color calls by",
                               "Alias for --color-edges");
static StatisticFlag VertexColor("color-vertices", "b", "Color functions by",
                                 "Alias for --color-vertices");

static GraphViewOptions viewOptions() {
  GraphViewOptions View;
  View.Format = Format;
  View.Top = Format == GraphFormat::SVG && !Top.getNumOccurrences() ? 50 : Top;
  View.EdgeLabel = EdgeLabel.Value;
  View.VertexLabel = VertexLabel.Value;
  View.EdgeColor = EdgeColor.Value;
  View.VertexColor = VertexColor.Value;
  return View;
}

static Error runGraph() {
  GraphViewOptions View = viewOptions();
  CallGraphSources Sources;
  Sources.Files = Inputs;
  for (StringRef Map : Maps) {
    auto [Prefix, Path] = Map.split('=');
    unsigned Object;
    if (!Path.empty() && !Prefix.getAsInteger(10, Object))
      Sources.XRayObjects[Object] = Path;
    else
      Sources.Binaries.emplace_back(Map);
  }
  Sources.XRay.DeduceSiblingCalls = Deduce;
  Sources.XRay.KeepGoing = KeepGoing;
  Sources.XRay.Percentiles = View.showsPercentiles();

  Expected<CallGraph> Loaded = loadCallGraph(Sources);
  if (!Loaded)
    return Loaded.takeError();
  return writeFile(
      Output, [&](raw_ostream &OS) { return writeGraph(*Loaded, View, OS); });
}
