//===- GprofListing.h - gprof's flat profile and call graph ---------------===//

#ifndef LLVM_PGO_REPORT_GPROFLISTING_H
#define LLVM_PGO_REPORT_GPROFLISTING_H

#include "CallGraph/CallGraphFromGmon.h"

namespace llvm::pgo {

struct GprofListingOptions {
  bool FlatProfile = true, CallGraph = true;
  /// Also list functions that have neither calls nor samples.
  bool Unused = false;
  bool Demangle = true;
};

/// Prints \p Profile in the layout of gprof -b.
void printGprofListing(const GmonProfile &Profile,
                       const GprofListingOptions &Opts, raw_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_GPROFLISTING_H
