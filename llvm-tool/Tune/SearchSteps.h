//===- SearchSteps.h - What a search tries, and in what order -------------===//

#ifndef LLVM_PGO_TUNE_SEARCHSTEPS_H
#define LLVM_PGO_TUNE_SEARCHSTEPS_H

#include "Loop/Group.h"

namespace llvm::pgo {

struct SearchStep {
  std::string Name;
  /// Changes a candidate. Returns false if there is nothing to change.
  std::function<Expected<bool>(Variant &)> Apply;
  bool Trains = false;
};

/// Those that can be taken for the group \p G. The last is to mode cs.
std::vector<SearchStep> searchSteps(const Group &G, bool HasPlugin);

} // namespace llvm::pgo

#endif // LLVM_PGO_TUNE_SEARCHSTEPS_H
