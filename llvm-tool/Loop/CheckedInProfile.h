//===- CheckedInProfile.h - The PROFILE keyword ---------------------------===//

#ifndef LLVM_PGO_LOOP_CHECKEDINPROFILE_H
#define LLVM_PGO_LOOP_CHECKEDINPROFILE_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// Fails unless the group's PROFILE exists and is of the kind that its mode
/// uses.
Error validateCheckedInProfile(const Group &G);

/// Replaces the group's PROFILE with \p Trained: as text if its name ends in
/// .proftext or .txt.
Error checkIn(const Group &G, StringRef Trained);

/// Once the group is built, says how much of its PROFILE no longer matches, and
/// fails if that is more than LLVM_PGO_MAX_STALE.
Error reportStaleness(const Group &G);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_CHECKEDINPROFILE_H
