//===- Comparison.h - The measured gain of one build over another ---------===//

#ifndef LLVM_PGO_ANALYSIS_COMPARISON_H
#define LLVM_PGO_ANALYSIS_COMPARISON_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace llvm::pgo {

struct Comparison {
  struct Side {
    std::string Path;
    /// The geometric mean of the runs that are not outliers.
    double Seconds = 0;
    uint64_t FileBytes = 0;
  };
  Side Baseline;
  Side Optimized;
  /// Baseline time over optimized time, and its 95% confidence interval.
  double Speedup = 1;
  double Low = 1;
  double High = 1;
  uint64_t Pairs = 0;
  /// CPU time of runs that shared a core, rather than wall time of turns.
  bool Paired = false;

  /// Sets the figures from at least two pairs of times.
  void estimate(ArrayRef<std::pair<double, double>> Times);
};

void printComparisonAsJSON(const Comparison &C, raw_ostream &OS);

/// Reads what printComparisonAsJSON wrote.
Expected<Comparison> readComparison(StringRef Path);

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_COMPARISON_H
