//===- SampleListing.h - A sample profile as text -------------------------===//
//
// The layout is llvm-profdata's, which scripts parse.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_REPORT_SAMPLELISTING_H
#define LLVM_PGO_REPORT_SAMPLELISTING_H

#include "Report/InstrListing.h"

namespace llvm::pgo {

struct SampleListingOptions : ListingOptions {
  bool JSON = false;
  bool Symbols = false;
  /// List only the sections of the file.
  bool Sections = false;
};

Error listSampleProfile(StringRef Path, const SampleListingOptions &Opts,
                        raw_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_SAMPLELISTING_H
