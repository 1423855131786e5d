//===- HTMLReport.h - The report, as one HTML file ------------------------===//

#ifndef LLVM_PGO_REPORT_HTMLREPORT_H
#define LLVM_PGO_REPORT_HTMLREPORT_H

#include "Analysis/BinarySize.h"
#include "Analysis/Comparison.h"
#include "CallGraph/ProfileDigest.h"
#include <optional>

namespace llvm::pgo {

/// At least one of Profile and Trace is set.
struct ReportContents {
  std::string Title;
  /// The files that Profile and Trace were read from.
  std::vector<std::string> Inputs;
  /// Relative source paths start here, and paths are shown from here.
  std::string SourceDirectory;
  std::optional<ProfileDigest> Profile;
  /// Whether the profile was held against the binaries that were trained.
  bool HasTrainingBinaries = false;
  std::optional<CallGraph> Trace;
  std::optional<Comparison> Gain;
  std::vector<BinarySize> Sizes;
};

void writeHTMLReport(const ReportContents &Contents, raw_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_HTMLREPORT_H
