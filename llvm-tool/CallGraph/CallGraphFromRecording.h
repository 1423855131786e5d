//===- CallGraphFromRecording.h - Samples, stacks and sampled calls -------===//

#ifndef LLVM_PGO_CALLGRAPH_CALLGRAPHFROMRECORDING_H
#define LLVM_PGO_CALLGRAPH_CALLGRAPHFROMRECORDING_H

#include "CallGraph/CallGraph.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace llvm::pgo {

/// Sums recordings. Functions are named from \p Binaries, and otherwise from
/// the files at the recorded paths. The counts of calls are of sampled
/// branches.
Expected<CallGraph>
callGraphFromRecordings(std::vector<std::unique_ptr<MemoryBuffer>> Files,
                        ArrayRef<std::string> Binaries);

} // namespace llvm::pgo

#endif // LLVM_PGO_CALLGRAPH_CALLGRAPHFROMRECORDING_H
