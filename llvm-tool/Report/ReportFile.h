//===- ReportFile.h - From input files to the HTML report -----------------===//

#ifndef LLVM_PGO_REPORT_REPORTFILE_H
#define LLVM_PGO_REPORT_REPORTFILE_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::pgo {

/// Paths of files. A profile or a trace is needed; the rest may be empty.
struct ReportOptions {
  std::string Profile;
  std::vector<std::string> Traces;
  /// Binaries: with line tables, without the profile, and with it.
  std::vector<std::string> Trained, Plain, Optimized;
  std::string Comparison;
  std::string SourceDirectory = ".";
  std::string Output;

  std::string Title;
  /// How many of the hottest functions have their source shown.
  unsigned NumAnnotated = 200;
};

Error writeReport(const ReportOptions &Opts);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_REPORTFILE_H
