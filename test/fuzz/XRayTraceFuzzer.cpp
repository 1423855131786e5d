//===- XRayTraceFuzzer.cpp - Fuzzes XRay traces, from bytes to views ------===//

#include "CallGraph/CallGraphFromXRay.h"
#include "Report/GraphViews.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;
using namespace llvm::pgo;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  auto File =
      MemoryBuffer::getMemBuffer(toStringRef(ArrayRef(Data, Size)), "input",
                                 /*RequiresNullTerminator=*/false);
  XRayGraphOptions Opts;
  Opts.DeduceSiblingCalls = Opts.KeepGoing = true;
  std::optional<CallGraph> Graph =
      expectedToOptional(callGraphFromXRay(File, Opts));
  if (!Graph)
    return 0;
  GraphViewOptions View;
  View.Top = 3;
  View.EdgeColor = View.VertexLabel = Statistic::Pct99;
  cantFail(writeGraph(*Graph, View, nulls()));
  return 0;
}
