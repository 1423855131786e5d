//===- HTMLReport.cpp - The report, as one HTML file ----------------------===//
//
// The file is Page/ with the data in it as JSON, which page.js draws. The JSON
// has one list of "functions": the profile's, then those that only the trace
// has. Calls, stacks, call targets and the drawing's nodes are indices in it.
//
//===----------------------------------------------------------------------===//

#include "Report/HTMLReport.h"
#include "Report/GraphViews.h"
#include "Report/Graphviz.h"
#include "Report/SourceExcerpts.h"
#include "Support/Diagnostics.h"
#include "Support/UTF8.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include <cmath>

using namespace llvm;
using namespace llvm::pgo;

static constexpr char Page[] =
#include "ReportPage.inc"
    ;

static constexpr size_t FunctionsDrawn = 30;
static constexpr uint32_t None = CallGraph::Outside;

/// What a table or a drawing has room for: the innermost scope and the name,
/// without template arguments or parameters.
static std::string shortName(StringRef Name) {
  std::string Symbol = Name.split('.').first.str();
  ItaniumPartialDemangler Demangler;
  if (!Name.starts_with("_Z") || Demangler.partialDemangle(Symbol.c_str()))
    return readableName(Name);
  using Part = std::unique_ptr<char, decltype(&free)>;
  Part Base(Demangler.getFunctionBaseName(nullptr, nullptr), free);
  Part Context(Demangler.getFunctionDeclContextName(nullptr, nullptr), free);
  if (!Base || !*Base || !Context)
    return readableName(Name);

  std::string Scope;
  int Depth = 0;
  for (char C : StringRef(Context.get())) {
    Depth += C == '<' || C == '(';
    if (!Depth && C == ':')
      Scope.clear();
    else if (!Depth)
      Scope += C;
    Depth -= C == '>' || C == ')';
  }
  return Scope.empty() ? Base.get() : Scope + "::" + Base.get();
}

namespace {
class PageData {
public:
  PageData(const ReportContents &Contents, raw_ostream &OS);
  void write();

private:
  void writeProfiled(uint32_t Index);
  void writeValueSites(StringRef Key, ArrayRef<ProfileDigest::ValueSite> Sites);
  void writeFunctions();
  void writeGraph();
  std::string drawing() const;

  const ReportContents &Contents;
  const CallGraph &Graph;
  json::OStream J;
  SourceExcerpts Sources;
  StringMap<unsigned> FileIndex;
  std::vector<StringRef> Files;
  /// Between the indices of the graph's functions and of the page's.
  std::vector<uint32_t> RowOf, NodeOf;
};
} // namespace

PageData::PageData(const ReportContents &Contents, raw_ostream &OS)
    : Contents(Contents),
      Graph(Contents.Trace ? *Contents.Trace : Contents.Profile->Graph), J(OS),
      Sources(Contents.SourceDirectory) {
  if (!Contents.Trace) {
    append_range(RowOf, seq<uint32_t>(Graph.Functions.size()));
    NodeOf = RowOf;
    return;
  }
  // A function of the trace joins the profile's only one of that name.
  StringMap<uint32_t> ByName;
  if (Contents.Profile)
    for (const CallGraph::Function &F : Contents.Profile->Graph.Functions) {
      auto [It, New] = ByName.try_emplace(F.Name, NodeOf.size());
      if (!New)
        It->second = None;
      NodeOf.push_back(None);
    }
  for (auto [Node, F] : enumerate(Graph.Functions)) {
    auto It = ByName.find(F.Name);
    uint32_t Row = It == ByName.end() ? None : std::exchange(It->second, None);
    if (Row == None) {
      Row = NodeOf.size();
      NodeOf.emplace_back();
    }
    NodeOf[Row] = Node;
    RowOf.push_back(Row);
  }
}

void PageData::writeValueSites(StringRef Key,
                               ArrayRef<ProfileDigest::ValueSite> Sites) {
  if (Sites.empty())
    return;
  J.attributeArray(Key, [&] {
    for (const ProfileDigest::ValueSite &Site : Sites)
      J.array([&] {
        for (auto [Value, Count] : Site.Values)
          J.value({Value, Count});
      });
  });
}

void PageData::writeProfiled(uint32_t Index) {
  const ProfileDigest &Profile = *Contents.Profile;
  const ProfileDigest::Function &F = Profile.Functions[Index];
  J.attribute("weight", Profile.Graph.Functions[Index].Self);
  if (Profile.Source == ProfileDigest::Kind::Counters) {
    J.attribute("counters", F.Counts.size());
    J.attribute("reached",
                count_if(F.Counts, [](auto Count) { return Count.second; }));
  }
  if (F.HasUncountedCopies)
    J.attribute("uncounted", true);
  if (F.IsStale)
    J.attribute("stale", true);
  writeValueSites("indirect", F.IndirectCalls);
  writeValueSites("sizes", F.MemoryOperations);
  if (F.File.empty())
    return;

  auto [It, New] = FileIndex.try_emplace(F.File, Files.size());
  if (New)
    Files.push_back(F.File);
  J.attribute("file", It->second);
  J.attribute("line", F.Line);
  if (F.LineCounts.empty())
    return;
  SourceExcerpts::Excerpt Excerpt =
      Sources.function(F.File, F.Line, F.LineCounts.rbegin()->first);
  J.attributeObject("source", [&] {
    J.attribute("first", Excerpt.FirstLine);
    J.attribute("missing", Excerpt.IsMissing);
    J.attribute("lines", json::Array(map_range(Excerpt.Lines, asUTF8)));
    J.attributeArray("counts", [&] {
      for (auto [Line, Count] : F.LineCounts)
        J.value({Line, Count});
    });
  });
}

void PageData::writeFunctions() {
  size_t NumProfiled =
      Contents.Profile ? Contents.Profile->Functions.size() : 0;
  for (uint32_t Row : seq<uint32_t>(NodeOf.size()))
    J.object([&] {
      const CallGraph::Function *Node =
          NodeOf[Row] == None ? nullptr : &Graph.Functions[NodeOf[Row]];
      StringRef Symbol =
          Node ? Node->Name : Contents.Profile->Graph.Functions[Row].Name;
      std::string Name = shortName(Symbol), Signature = readableName(Symbol);
      J.attribute("name", asUTF8(Name));
      if (Signature != Name)
        J.attribute("signature", asUTF8(Signature));
      if (Row < NumProfiled)
        writeProfiled(Row);
      if (!Node || Graph.Unit == CallGraph::CostUnit::Counts)
        return;
      J.attribute("self", Node->Self);
      J.attribute("total", Node->Stats.Sum);
      J.attribute("calls", Node->Stats.Count);
    });
}

/// DOT for the hottest functions, each named by its row.
std::string PageData::drawing() const {
  CallGraph Hot = hottestPart(Graph, FunctionsDrawn);
  DenseMap<uint64_t, uint32_t> RowOfId;
  for (auto [F, Row] : zip_equal(Graph.Functions, RowOf))
    RowOfId[F.Id] = Row;
  double Total = std::max(Graph.totalCost(), 1e-30);

  std::string DOT;
  raw_string_ostream OS(DOT);
  // With totals, the hottest part has long chains of callers; without, it is
  // shallow and broad.
  bool HasTotals = Graph.Unit != CallGraph::CostUnit::Counts;
  OS << "digraph { nodesep=0.15; ranksep=0.2; rankdir="
     << (HasTotals ? "TB" : "LR") << "\n"
     << "node [shape=box style=\"filled,rounded\" color=gray60 "
        "fontname=Helvetica fontsize=10 height=0]\n"
        "edge [color=gray50 fontcolor=gray30 fontname=Helvetica fontsize=9 "
        "arrowsize=0.6]\n";
  for (const CallGraph::Function &F : Hot.Functions) {
    if (!F.Stats.Sum && !F.Stats.Count &&
        Graph.Unit != CallGraph::CostUnit::Seconds)
      continue;
    OS << RowOfId[F.Id] << " [fillcolor=\""
       << heatColor(0.7 * std::sqrt(F.Self / Total)) << "\" label=\""
       << dotLabel(shortName(F.Name))
       << format("\\n%.1f%%", 100 * F.Self / Total);
    if (HasTotals)
      OS << format(" / %.1f%%", 100 * F.Stats.Sum / Total);
    OS << "\"]\n";
  }
  for (const CallGraph::Call &C : Hot.Calls) {
    if (C.Caller == None)
      continue;
    OS << RowOfId[Hot.Functions[C.Caller].Id] << " -> "
       << RowOfId[Hot.Functions[C.Callee].Id]
       << format(" [penwidth=%.1f", 1 + 3 * std::min(C.Stats.Sum / Total, 1.0));
    if (C.Stats.Count)
      OS << " label=" << C.Stats.Count;
    else if (!C.Stats.Sum)
      OS << " style=dashed";
    OS << "]\n";
  }
  return DOT + "}\n";
}

void PageData::writeGraph() {
  J.attribute("unit", unitName(Graph.Unit));
  J.attribute("isTrace", Contents.Trace.has_value());
  J.attributeArray("calls", [&] {
    for (const CallGraph::Call &C : Graph.Calls)
      if (C.Caller != None)
        J.object([&] {
          J.attribute("from", RowOf[C.Caller]);
          J.attribute("to", RowOf[C.Callee]);
          J.attribute("count", C.Stats.Count);
          J.attribute("cost", C.Stats.Sum);
        });
  });
  J.attributeArray("stacks", [&] {
    for (const CallGraph::Frame &F : Graph.Stacks)
      J.value({int32_t(F.Parent), RowOf[F.Function], F.Self});
  });
  if (Graph.Calls.empty())
    return;
  // The rest of the report is worth having without the drawing.
  if (Expected<std::string> SVG = layOutAsSVG(drawing()))
    J.attribute("svg", asUTF8(*SVG));
  else
    reportWarning("the report has no drawing of the call graph: " +
                      toString(SVG.takeError()),
                  "Graphviz provides it");
}

void PageData::write() {
  J.object([&] {
    J.attribute("title", asUTF8(Contents.Title));
    J.attributeArray("inputs", [&] {
      for (StringRef Path : Contents.Inputs)
        J.value(asUTF8(sys::path::filename(Path)));
    });
    if (Contents.Profile)
      J.attribute(
          "profile",
          json::Object{{"unit", unitName(Contents.Profile->Graph.Unit)},
                       {"hasBinaries", Contents.HasTrainingBinaries},
                       {"checkedStale", Contents.Profile->CheckedStale}});
    if (const std::optional<Comparison> &Gain = Contents.Gain)
      J.attribute("comparison", json::Object{{"speedup", Gain->Speedup},
                                             {"low", Gain->Low},
                                             {"high", Gain->High},
                                             {"before", Gain->Baseline.Seconds},
                                             {"after", Gain->Optimized.Seconds},
                                             {"pairs", Gain->Pairs},
                                             {"paired", Gain->Paired}});
    J.attributeArray("functions", [&] { writeFunctions(); });
    J.attributeArray("files", [&] {
      for (StringRef Path : Files)
        J.value(asUTF8(Sources.displayName(Path)));
    });
    J.attributeObject("graph", [&] { writeGraph(); });
    J.attributeArray("sizes", [&] {
      for (const BinarySize &Size : Contents.Sizes)
        J.value(
            json::Object{{"name", asUTF8(sys::path::filename(Size.Path))},
                         {"build", Size.IsOptimized ? "optimized" : "plain"},
                         {"code", Size.Code},
                         {"data", Size.Data},
                         {"file", Size.File}});
    });
  });
}

void pgo::writeHTMLReport(const ReportContents &Contents, raw_ostream &OS) {
  std::string Data;
  raw_string_ostream DataStream(Data);
  PageData(Contents, DataStream).write();

  auto [Before, After] = StringRef(Page).split("%DATA%");
  OS << Before;
  // "</script" would end the element, and "<!--" would hide its end. In JSON a
  // '<' can only be in a string, where it has this other spelling.
  interleave(split(Data, '<'), OS, "\\u003c");
  OS << After;
}
