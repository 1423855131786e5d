//===- BranchPrediction.h - Which branches a CPU cannot guess -------------===//
//
// A count says that a branch goes each way half the time, and not whether it
// does so in a pattern. Branch records hold the sequence of outcomes, so a
// model of a CPU's predictor is run over them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_ANALYSIS_BRANCHPREDICTION_H
#define LLVM_PGO_ANALYSIS_BRANCHPREDICTION_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::pgo {

/// The conditional branches of \p Binaries that the model often misses in
/// \p Recordings, as "<base name>:<line>:<column>", the most missed first.
Expected<std::vector<std::string>>
findUnpredictableBranches(ArrayRef<std::string> Binaries,
                          ArrayRef<std::string> Recordings);

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_BRANCHPREDICTION_H
