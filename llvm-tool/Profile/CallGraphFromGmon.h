//===- CallGraphFromGmon.h - Calls and samples from gmon files ------------===//

#ifndef LLVM_PGO_PROFILE_CALLGRAPHFROMGMON_H
#define LLVM_PGO_PROFILE_CALLGRAPHFROMGMON_H

#include "Profile/CallGraph.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MemoryBuffer;
} // namespace llvm

namespace llvm::pgo {

struct GmonProfile {
  /// Has every function of the program, in address order. Costs are seconds.
  CallGraph Graph;
  CallGroups Groups;
  /// All samples, whether or not they fell in a function.
  double TotalSeconds = 0;
  double SecondsPerSample = 0;
  unsigned BytesPerBin = 0;
};

/// Sums \p Files, which runs of \p Program wrote.
Expected<GmonProfile>
loadGmonProfile(StringRef Program,
                ArrayRef<std::unique_ptr<MemoryBuffer>> Files);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILE_CALLGRAPHFROMGMON_H
