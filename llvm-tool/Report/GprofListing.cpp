//===- GprofListing.cpp - gprof's flat profile and call graph -------------===//
//
// Scripts parse this layout, so columns and the order of rows follow gprof.
// Costs stay samples until they are printed, or halves would round otherwise.
//
//===----------------------------------------------------------------------===//

#include "Report/GprofListing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Format.h"
#include <cmath>

using namespace llvm;
using namespace llvm::pgo;

namespace {

/// A numbered entry of the call graph: a function, or a cycle as a whole.
struct Entry {
  StringRef Symbol;
  std::string Name;
  double Self = 0, InCallees = 0, Total = 0;
  /// Calls from elsewhere, and from itself.
  uint64_t Calls = 0, RecursiveCalls = 0;
  unsigned Number = 0, Cycle = 0;
  const CallGroups::Group *Group = nullptr;
  SmallVector<const CallGraph::Call *, 2> Callers, Callees;

  bool isCycle() const { return Symbol.empty(); }
  bool isUsed() const { return Total || Calls || RecursiveCalls; }
};

class Listing {
public:
  Listing(const GmonProfile &Profile, const GprofListingOptions &Opts,
          raw_ostream &OS);

  void printFlatProfile();
  void printCallGraph();
  void printIndex();

private:
  void printFunction(Entry &E, double Total);
  void printCycle(const Entry &E, double Total);
  void printCall(const CallGraph::Call &C, const Entry &Other);
  void printHeading(const Entry &E, double Total);
  void printCounts(const Entry &E);
  void printName(const Entry &E);
  void printSeconds(double Samples, unsigned Width, uint64_t Calls = 1);
  bool isShown(const Entry &E) const { return Opts.Unused || E.isUsed(); }

  const GmonProfile &Profile;
  const GprofListingOptions &Opts;
  raw_ostream &OS;
  /// The functions, by their index in the graph, and then the cycles.
  std::vector<Entry> Entries;
  /// The entries in the order of their numbers.
  std::vector<Entry *> Numbered;
};

} // namespace

Listing::Listing(const GmonProfile &Profile, const GprofListingOptions &Opts,
                 raw_ostream &OS)
    : Profile(Profile), Opts(Opts), OS(OS),
      Entries(Profile.Graph.Functions.size()) {
  unsigned Cycles = 0;
  for (auto [I, F] : enumerate(Profile.Graph.Functions)) {
    Entry &E = Entries[I];
    E.Symbol = F.Name;
    E.Self = F.Self;
    E.InCallees = Profile.Groups.InCallees[I];
    E.Total = F.Stats.Sum;
    E.Group = &Profile.Groups.Groups[Profile.Groups.GroupOf[I]];
    if (E.Cycle || E.Group->Members.size() == 1)
      continue;
    Entry Whole;
    Whole.Group = E.Group;
    Whole.Cycle = ++Cycles;
    Whole.Name = "<cycle " + utostr(Cycles) + ">";
    Whole.Self = E.Group->Self;
    Whole.InCallees = E.Group->Callees;
    Whole.Total = E.Group->Self + E.Group->Callees;
    Whole.Calls = E.Group->ExternalCalls;
    Whole.RecursiveCalls = E.Group->InternalCalls;
    for (uint32_t Member : E.Group->Members)
      Entries[Member].Cycle = Cycles;
    Entries.push_back(std::move(Whole));
  }
  for (const CallGraph::Call &C : Profile.Graph.Calls) {
    Entry &Callee = Entries[C.Callee];
    (C.Caller == C.Callee ? Callee.RecursiveCalls : Callee.Calls) +=
        C.Stats.Count;
    if (C.Caller == CallGraph::Outside)
      continue;
    Callee.Callers.push_back(&C);
    Entries[C.Caller].Callees.push_back(&C);
  }

  for (Entry &E : Entries) {
    if (!E.isCycle() && (isShown(E) || !E.Callees.empty()))
      E.Name = Opts.Demangle ? demangle(E.Symbol) : E.Symbol.str();
    Numbered.push_back(&E);
  }
  auto Key = [](const Entry *E) {
    return std::tuple(-E->Total, !E->isCycle(), E->Symbol.starts_with('_'),
                      ~E->Calls, E->Symbol);
  };
  stable_sort(Numbered,
              [&](const Entry *A, const Entry *B) { return Key(A) < Key(B); });
  for (auto [I, E] : enumerate(Numbered))
    E->Number = I + 1;
}

/// Most times in a large program are zero, and printf is slow.
void Listing::printSeconds(double Samples, unsigned Width, uint64_t Calls) {
  if (Samples)
    OS << format(" %*.2f", Width, Samples / Profile.SamplesPerSecond / Calls);
  else
    OS << ' ' << right_justify("0.00", Width);
}

void Listing::printFlatProfile() {
  std::vector<const Entry *> Rows;
  double LongestCall = 0;
  for (const Entry &E : Entries) {
    if (!E.isCycle() && (Opts.Unused || E.Self || E.Calls))
      Rows.push_back(&E);
    if (!E.isCycle() && E.Calls)
      LongestCall =
          std::max(LongestCall, E.Total / E.Calls / Profile.SamplesPerSecond);
  }
  stable_sort(Rows, [](const Entry *A, const Entry *B) {
    return std::tie(B->Self, B->Calls, A->Symbol) <
           std::tie(A->Self, A->Calls, B->Symbol);
  });

  // The largest unit of which the longest call takes at least one.
  StringRef Prefix = "TGMK munpfa";
  double Scale = 1e-12;
  for (int Exponent = -9;
       LongestCall && LongestCall * Scale < 1 && Prefix.size() > 1;
       Exponent += 3) {
    Scale = std::pow(10, Exponent);
    Prefix = Prefix.drop_front();
  }

  OS << "Flat profile:\n\n"
     << format("Each sample counts as %g seconds.\n",
               1 / Profile.SamplesPerSecond);
  if (!Profile.TotalSamples)
    OS << " no time accumulated\n\n";
  OS << "  %   cumulative   self              self     total           \n"
     << " time   seconds   seconds    calls  " << Prefix[0] << "s/call  "
     << Prefix[0] << "s/call  name    \n";
  double Cumulative = 0;
  for (const Entry *E : Rows) {
    Cumulative += E->Self;
    OS << format("%6.2f", E->Self ? 100 * E->Self / Profile.TotalSamples : 0);
    printSeconds(Cumulative, 9);
    printSeconds(E->Self, 8);
    if (E->Calls) {
      OS << ' ' << right_justify(utostr(E->Calls), 8);
      printSeconds(Scale * E->Self, 8, E->Calls);
      printSeconds(Scale * E->Total, 8, E->Calls);
    } else {
      OS.indent(27);
    }
    OS << "  " << E->Name << '\n';
  }
}

void Listing::printName(const Entry &E) {
  OS << E.Name;
  if (E.Cycle)
    OS << " <cycle " << E.Cycle << '>';
  OS << " [" << E.Number << "]\n";
}

void Listing::printCounts(const Entry &E) {
  printSeconds(E.Self, 7);
  printSeconds(E.InCallees, 7);
  OS << ' '
     << right_justify(E.Calls || E.RecursiveCalls ? utostr(E.Calls) : "", 7)
     << left_justify(E.RecursiveCalls ? "+" + utostr(E.RecursiveCalls) : "", 8)
     << ' ';
}

void Listing::printHeading(const Entry &E, double Total) {
  OS << left_justify("[" + utostr(E.Number) + "]", 6)
     << format(" %5.1f", E.Total ? 100 * E.Total / Total : 0);
  printCounts(E);
}

void Listing::printCall(const CallGraph::Call &C, const Entry &Other) {
  const CallGroups::Group *Callee = Entries[C.Callee].Group;
  if (Entries[C.Caller].Group == Callee) {
    OS << right_justify(utostr(C.Stats.Count), 36);
    OS.indent(13);
  } else {
    double Share =
        C.Stats.Count ? double(C.Stats.Count) / Callee->ExternalCalls : 0;
    OS.indent(12);
    printSeconds(Callee->Self * Share, 7);
    printSeconds(Callee->Callees * Share, 7);
    OS << ' ' << right_justify(utostr(C.Stats.Count), 7) << '/'
       << left_justify(utostr(Callee->ExternalCalls), 7) << "     ";
  }
  printName(Other);
}

void Listing::printFunction(Entry &E, double Total) {
  // The heaviest calls are next to the function's own line.
  auto Key = [&](const CallGraph::Call *C) {
    return std::tuple(C->Caller != C->Callee,
                      Entries[C->Caller].Group != Entries[C->Callee].Group,
                      C->Stats.Sum, C->Stats.Count);
  };
  std::reverse(E.Callers.begin(), E.Callers.end());
  std::reverse(E.Callees.begin(), E.Callees.end());
  stable_sort(E.Callers, [&](auto *A, auto *B) { return Key(A) < Key(B); });
  stable_sort(E.Callees, [&](auto *A, auto *B) { return Key(A) > Key(B); });

  if (E.Callers.empty())
    OS.indent(49) << "<spontaneous>\n";
  for (const CallGraph::Call *C : E.Callers)
    printCall(*C, Entries[C->Caller]);
  printHeading(E, Total);
  printName(E);
  for (const CallGraph::Call *C : E.Callees)
    printCall(*C, Entries[C->Callee]);
}

void Listing::printCycle(const Entry &E, double Total) {
  printHeading(E, Total);
  OS << "<cycle " << E.Cycle << " as a whole> [" << E.Number << "]\n";
  auto Key = [&](uint32_t F) {
    return std::pair(Entries[F].Total,
                     Entries[F].Calls + Entries[F].RecursiveCalls);
  };
  std::vector<uint32_t> Members(E.Group->Members.rbegin(),
                                E.Group->Members.rend());
  stable_sort(Members, [&](uint32_t A, uint32_t B) { return Key(A) > Key(B); });
  for (uint32_t Member : Members) {
    OS.indent(12);
    printCounts(Entries[Member]);
    OS.indent(4);
    printName(Entries[Member]);
  }
}

void Listing::printCallGraph() {
  double Total = Profile.Graph.totalCost();
  OS << "\t\t\tCall graph\n\n\ngranularity: each sample hit covers "
     << Profile.BytesPerBin << " byte(s)";
  if (Total)
    OS << format(" for %.2f%% of %.2f seconds\n\n", 100 / Total,
                 Total / Profile.SamplesPerSecond);
  else
    OS << " no time propagated\n\n";
  OS << "index % time    self  children    called     name\n";
  for (Entry *E : Numbered) {
    if (!isShown(*E))
      continue;
    if (E->isCycle())
      printCycle(*E, Total);
    else
      printFunction(*E, Total);
    OS << "-----------------------------------------------\n";
  }
}

void Listing::printIndex() {
  std::vector<const Entry *> Listed;
  for (const Entry &E : Entries)
    if (Opts.Unused || E.isCycle() || E.Self || E.Calls)
      Listed.push_back(&E);
  stable_sort(Listed, [](const Entry *A, const Entry *B) {
    return std::pair(A->isCycle(), A->Symbol) <
           std::pair(B->isCycle(), B->Symbol);
  });

  OS << "Index by function name\n\n";
  size_t NumRows = divideCeil(Listed.size(), 3);
  for (size_t Row : seq(NumRows)) {
    // The spaces around a name do not count towards the columns.
    size_t Column = 0;
    for (size_t I = Row, Stop = 5; I < Listed.size();
         I += NumRows, Stop += 26) {
      std::string Number = "[" + utostr(Listed[I]->Number) + "]";
      size_t End = std::max(Column + Number.size(), Stop);
      OS << right_justify(Number, End - Column + 1) << ' ' << Listed[I]->Name;
      Column = End + Listed[I]->Name.size();
    }
    OS << '\n';
  }
}

void pgo::printGprofListing(const GmonProfile &Profile,
                            const GprofListingOptions &Opts, raw_ostream &OS) {
  Listing L(Profile, Opts, OS);
  if (Opts.FlatProfile)
    L.printFlatProfile();
  if (Opts.FlatProfile && Opts.CallGraph)
    OS << "\f\n";
  if (Opts.CallGraph) {
    L.printCallGraph();
    OS << "\f\n";
    L.printIndex();
  }
}
