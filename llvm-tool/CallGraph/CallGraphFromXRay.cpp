//===- CallGraphFromXRay.cpp - Timed calls from XRay traces ---------------===//
//
// Replays each thread's entries and exits on a stack. An entry costs one hash
// lookup, for the edge from the function on top; an exit costs none.
//
//===----------------------------------------------------------------------===//

#include "CallGraph/CallGraphFromXRay.h"
#include "CallGraph/Durations.h"
#include "Support/Diagnostics.h"
#include "Trace/XRayReader.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <map>

using namespace llvm;
using namespace llvm::pgo;

namespace {

/// Finished calls, in ticks.
struct Timings {
  uint64_t Count = 0, Sum = 0, Self = 0, Min = UINT64_MAX, Max = 0;
  Durations All;

  void add(const Timings &Other) {
    Count += Other.Count;
    Sum += Other.Sum;
    Self += Other.Self;
    Min = std::min(Min, Other.Min);
    Max = std::max(Max, Other.Max);
    All.add(Other.All);
  }
};

struct Edge {
  uint32_t Caller, Callee;
  Timings Times;
};

struct OpenCall {
  uint64_t Start, InCallees;
  uint32_t Id, Function, Edge;
};

/// Exits that could not be paired with an entry.
struct Strays {
  uint64_t Count = 0;
  uint32_t FirstId = 0, FirstTid = 0;

  void add(XRayThread Thread, uint32_t Id) {
    if (Count++)
      return;
    FirstId = Id;
    FirstTid = Thread.Tid;
  }
};

class Replayer {
public:
  explicit Replayer(const XRayGraphOptions &Opts) : Opts(Opts) {}

  Error addTrace(const MemoryBuffer &File);
  CallGraph finish();

private:
  void replay(XRayThread Thread, ArrayRef<XRayEvent> Events);
  uint32_t addEdge(uint32_t Caller, uint32_t Id);
  void leave(std::vector<OpenCall> &Stack, uint64_t Time);
  CallStats summarize(Timings &T) const;
  double scale(uint64_t Ticks) const {
    return *Frequency ? double(Ticks) / double(*Frequency) : Ticks;
  }

  const XRayGraphOptions &Opts;
  std::optional<uint64_t> Frequency;
  CallGraph Graph;
  std::vector<Edge> Edges;
  DenseMap<uint64_t, uint32_t> FunctionIndex, EdgeIndex;
  std::map<XRayThread, std::vector<OpenCall>> Stacks;
  /// Exits met with an empty stack, and with another function on top.
  Strays Unopened, Mismatched;
};

} // namespace

uint32_t Replayer::addEdge(uint32_t Caller, uint32_t Id) {
  auto [It, New] = FunctionIndex.try_emplace(Id, Graph.Functions.size());
  if (New)
    Graph.Functions.emplace_back().Id = Id;
  Edges.push_back({Caller, It->second, {}});
  return Edges.size() - 1;
}

void Replayer::leave(std::vector<OpenCall> &Stack, uint64_t Time) {
  const OpenCall &Call = Stack.back();
  uint64_t Ticks = AbsoluteDifference(Time, Call.Start);
  Timings &T = Edges[Call.Edge].Times;
  ++T.Count;
  T.Sum += Ticks;
  T.Self += Ticks - std::min(Ticks, Call.InCallees);
  T.Min = std::min(T.Min, Ticks);
  T.Max = std::max(T.Max, Ticks);
  if (Opts.Percentiles)
    T.All.add(Ticks);
  Stack.pop_back();
  if (!Stack.empty())
    Stack.back().InCallees += Ticks;
}

void Replayer::replay(XRayThread Thread, ArrayRef<XRayEvent> Events) {
  std::vector<OpenCall> &Stack = Stacks[Thread];
  for (const XRayEvent &Event : Events) {
    uint32_t Id = Event.Function;
    if (!Event.IsExit) {
      uint32_t Caller =
          Stack.empty() ? CallGraph::Outside : Stack.back().Function;
      // Outside wraps round to 0, away from the keys that DenseMap reserves.
      auto [It, New] = EdgeIndex.try_emplace(Make_64(Caller + 1, Id));
      if (New)
        It->second = addEdge(Caller, Id);
      Stack.push_back(
          {Event.Time, 0, Id, Edges[It->second].Callee, It->second});
      continue;
    }
    if (Stack.empty()) {
      Unopened.add(Thread, Id);
      continue;
    }
    if (Stack.back().Id != Id) {
      auto IsEntry = [&](const OpenCall &Call) { return Call.Id == Id; };
      if (!Opts.DeduceSiblingCalls || none_of(reverse(Stack), IsEntry)) {
        Mismatched.add(Thread, Id);
        continue;
      }
      while (!IsEntry(Stack.back()))
        leave(Stack, Event.Time);
    }
    leave(Stack, Event.Time);
  }
}

Error Replayer::addTrace(const MemoryBuffer &File) {
  StringRef Path = File.getBufferIdentifier();
  Stacks.clear();
  Unopened = Mismatched = {};
  Expected<XRayTraceInfo> Info =
      readXRayTrace(File, [&](XRayThread T, ArrayRef<XRayEvent> Events) {
        replay(T, Events);
      });
  if (!Info)
    return Info.takeError();
  if (Stacks.empty())
    return makeFileError(
        Path, "the trace holds no calls",
        "basic mode drops short calls unless XRAY_BASIC_OPTIONS has "
        "func_duration_threshold_us=0");
  if (FunctionIndex.contains(0))
    return makeFileError(Path, "the trace calls function 0",
                         "XRay numbers functions from 1");
  if (Frequency && *Frequency != Info->Frequency)
    return makeFileError(
        Path, "its clock has another frequency than the first trace's",
        "graph traces from different machines one at a time");
  Frequency = Info->Frequency;

  // A forked child returns from calls that its parent made, and a flight
  // recorder from calls that it has overwritten.
  bool Forked = Stacks.begin()->first.Pid != Stacks.rbegin()->first.Pid;
  if (Forked || Info->IsFlightRecorder)
    Unopened = {};
  const Strays &First = Mismatched.Count ? Mismatched : Unopened;
  if (!First.Count)
    return Error::success();
  std::string Cause =
      ("function " + Twine(First.FirstId) + " exits in thread " +
       Twine(First.FirstTid) + " without a matching entry")
          .str();
  if (Opts.KeepGoing) {
    reportWarning(Path + ": " + Cause + "; such exits skipped: " +
                  Twine(Mismatched.Count + Unopened.Count));
    return Error::success();
  }
  return makeFileError(Path, Cause,
                       Mismatched.Count && !Opts.DeduceSiblingCalls
                           ? "tail calls, exceptions and longjmp leave exits "
                             "out: -d deduces them"
                           : "-k skips such exits");
}

CallStats Replayer::summarize(Timings &T) const {
  CallStats Stats;
  if (!T.Count)
    return Stats;
  Stats.Count = T.Count;
  Stats.Sum = scale(T.Sum);
  Stats.Min = scale(T.Min);
  Stats.Max = scale(T.Max);
  if (Opts.Percentiles) {
    Stats.Median = scale(T.All.select(T.Count / 2));
    Stats.Pct90 = scale(T.All.select(T.Count * 9 / 10));
    Stats.Pct99 = scale(T.All.select(T.Count * 99 / 100));
  }
  return Stats;
}

CallGraph Replayer::finish() {
  Graph.Unit =
      *Frequency ? CallGraph::CostUnit::Seconds : CallGraph::CostUnit::Ticks;
  Graph.HasDistributions = true;
  // One function's durations are gathered at a time.
  stable_sort(Edges,
              [](const Edge &A, const Edge &B) { return A.Callee < B.Callee; });
  auto It = Edges.begin();
  for (auto [Index, F] : enumerate(Graph.Functions)) {
    Timings Incoming;
    for (; It != Edges.end() && It->Callee == Index; ++It) {
      if (!It->Times.Count)
        continue;
      Graph.Calls.push_back({It->Caller, It->Callee, summarize(It->Times)});
      Incoming.add(std::exchange(It->Times, {}));
    }
    F.Stats = summarize(Incoming);
    F.Self = scale(Incoming.Self);
  }
  return std::move(Graph);
}

Expected<CallGraph>
pgo::callGraphFromXRay(ArrayRef<std::unique_ptr<MemoryBuffer>> Traces,
                       const XRayGraphOptions &Opts) {
  assert(!Traces.empty());
  Replayer R(Opts);
  for (const auto &File : Traces)
    if (Error E = R.addTrace(*File))
      return E;
  return R.finish();
}
