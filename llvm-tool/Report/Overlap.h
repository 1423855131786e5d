//===- Overlap.h - How alike two profiles are, as text --------------------===//
//
// The layout is llvm-profdata's, which scripts parse.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_REPORT_OVERLAP_H
#define LLVM_PGO_REPORT_OVERLAP_H

#include "llvm/Support/Error.h"

namespace llvm::pgo {

struct OverlapOptions {
  std::string Base;
  std::string Test;
  /// Functions are listed if their names contain this, or if they have a count
  /// of at least Cutoff in Test.
  std::string Function;
  uint64_t Cutoff = UINT64_MAX;
  /// For samples: or if their similarity is below this.
  double SimilarityCutoff = 0;
  /// For instrumentation: compare the context-sensitive records, not the rest.
  bool ContextSensitive = false;
};

Error printInstrOverlap(const OverlapOptions &Opts, raw_fd_ostream &OS);
Error printSampleOverlap(const OverlapOptions &Opts, raw_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_OVERLAP_H
