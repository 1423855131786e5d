//===- Candidates.h - Building what a search tries ------------------------===//
//
// A candidate is the group with another mode or tuning. Candidates share what
// they can: one profile serves all of a mode but cs, and each is built over
// an earlier one, so that only what differs is done again.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_TUNE_CANDIDATES_H
#define LLVM_PGO_TUNE_CANDIDATES_H

#include "Loop/Group.h"
#include "Loop/Timing.h"

namespace llvm::pgo {

/// Where a search keeps its profiles and its progress.
std::string searchDirectory(const Group &G);

/// Trains, unless the search has the profile already, and returns its path.
Expected<std::string> profileFor(const Group &Candidate);

/// Builds \p Candidate in one of two places, 0 or 1.
Expected<Contestant> buildCandidate(const Group &Candidate, unsigned Place);

/// Fails unless what is built there does in training what it should.
Error verifyCandidate(const Group &Candidate, unsigned Place);

/// Samples the training, and gives the branches that are hard to predict.
Expected<std::vector<std::string>> predictBranches(const Group &G);

} // namespace llvm::pgo

#endif // LLVM_PGO_TUNE_CANDIDATES_H
