//===- Search.h - Finding a program's fastest pipeline --------------------===//
//
// The search climbs: each step changes one thing in the best candidate so far,
// and is kept if it times faster. It starts from mode instr, whose one profile
// fits every choice, and tries mode cs last. Having been picked for its
// times, the winner must then beat the default on new ones.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_TUNE_SEARCH_H
#define LLVM_PGO_TUNE_SEARCH_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// Whether the tuning file is missing, or a build of this directory would take
/// its search further: that was cut short, or had another budget.
bool isSearchDue(const Group &G);

/// Searches, writes the tuning file, and gives \p G what that holds. Goes on
/// from an earlier search of the same program, unless that one had the same
/// budget and came to an end. Returns the profile of the result.
Expected<std::string> search(Group &G);

} // namespace llvm::pgo

#endif // LLVM_PGO_TUNE_SEARCH_H
