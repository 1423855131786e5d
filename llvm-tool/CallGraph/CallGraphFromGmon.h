//===- CallGraphFromGmon.h - Calls and samples from gmon files ------------===//

#ifndef LLVM_PGO_CALLGRAPH_CALLGRAPHFROMGMON_H
#define LLVM_PGO_CALLGRAPH_CALLGRAPHFROMGMON_H

#include "CallGraph/CallGraph.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MemoryBuffer;
} // namespace llvm

namespace llvm::pgo {

struct GmonProfile {
  /// Has every function of the program, in address order. Costs are samples.
  CallGraph Graph;
  CallGroups Groups;
  /// All samples, whether or not they fell in a function.
  double TotalSamples = 0;
  double SamplesPerSecond = 0;
  unsigned BytesPerBin = 0;

  /// The functions that ran or made calls, with costs in seconds.
  CallGraph inSeconds() &&;
};

/// Sums \p Files, which runs of \p Program wrote.
Expected<GmonProfile>
loadGmonProfile(StringRef Program,
                ArrayRef<std::unique_ptr<MemoryBuffer>> Files);

} // namespace llvm::pgo

#endif // LLVM_PGO_CALLGRAPH_CALLGRAPHFROMGMON_H
