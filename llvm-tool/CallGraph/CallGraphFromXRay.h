//===- CallGraphFromXRay.h - Timed calls from XRay traces -----------------===//

#ifndef LLVM_PGO_CALLGRAPH_CALLGRAPHFROMXRAY_H
#define LLVM_PGO_CALLGRAPH_CALLGRAPHFROMXRAY_H

#include "CallGraph/CallGraph.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MemoryBuffer;
} // namespace llvm

namespace llvm::pgo {

struct XRayGraphOptions {
  /// Let an exit also end the calls that were made since its entry.
  bool DeduceSiblingCalls = false;
  /// Skip, with a warning, exits that match no entry.
  bool KeepGoing = false;
  /// Percentiles are all that costs memory for each call.
  bool Percentiles = true;
};

/// Sums \p Traces. The functions have their XRay number as Id, and no name.
Expected<CallGraph>
callGraphFromXRay(ArrayRef<std::unique_ptr<MemoryBuffer>> Traces,
                  const XRayGraphOptions &Opts);

} // namespace llvm::pgo

#endif // LLVM_PGO_CALLGRAPH_CALLGRAPHFROMXRAY_H
