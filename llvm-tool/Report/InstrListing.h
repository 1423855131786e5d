//===- InstrListing.h - An instrumented profile as text -------------------===//
//
// The layout is llvm-profdata's, which scripts parse.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_REPORT_INSTRLISTING_H
#define LLVM_PGO_REPORT_INSTRLISTING_H

#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// What the listings of both kinds of profile share.
struct ListingOptions {
  bool AllFunctions = false;
  /// The function to list; in an instrumented profile, any part of its name.
  std::string Function;
  bool DetailedSummary = false;
  bool HotFunctions = false;
  unsigned TopN = 0;
};

struct InstrListingOptions : ListingOptions {
  /// List the context-sensitive records, not the others.
  bool ContextSensitive = false;
  /// List functions in the text form that merge reads.
  bool TextForm = false;
  bool Counts = false;
  bool CallTargets = false;
  bool MemOpSizes = false;
  bool VTables = false;
  bool BinaryIDs = false;
  bool Version = false;
  bool Traces = false;
  /// List only the names of functions that ran.
  bool Covered = false;
  /// Leave out functions whose counts are all lower; or list only those.
  uint64_t Cutoff = 0;
  bool BelowCutoff = false;
  /// The shares of the total, in millionths, for the detailed summary.
  std::vector<uint32_t> Percentiles;
};

Error listInstrProfile(StringRef Path, const InstrListingOptions &Opts,
                       raw_fd_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_INSTRLISTING_H
