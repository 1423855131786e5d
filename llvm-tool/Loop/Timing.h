//===- Timing.h - Timing two programs on a noisy machine ------------------===//

#ifndef LLVM_PGO_LOOP_TIMING_H
#define LLVM_PGO_LOOP_TIMING_H

#include "Analysis/Comparison.h"
#include "Loop/Product.h"
#include "Support/Process.h"

namespace llvm::pgo {

struct TimingOptions {
  /// Start both at once on one core and compare CPU times, so that both meet
  /// the same noise. Otherwise they take turns, and wall times are compared.
  bool Paired = false;
  /// Pairs of runs are added until the interval's half-width, in percent, is
  /// at most Precision, or MaxSeconds have passed.
  double Precision = 1;
  double MaxSeconds = 60;
  unsigned MinPairs = 10;
  unsigned MaxPairs = 10000;
  /// Also stop once the speed-up is known to be above this, or below. To give
  /// up takes only four pairs: a gain that is missed does less harm.
  std::optional<double> Threshold;
};

/// A build to time: its file, and the command that exercises it.
struct Contestant {
  std::string File;
  ProcessSpec Command;
  /// What stands in for other files while the command runs.
  std::vector<Artifact> Targets;
};

/// \p Built, with its benchmark or else its training.
Expected<Contestant> contestantOf(const Product &Built);

Expected<Comparison> compareSpeed(Contestant Baseline, Contestant Optimized,
                                  const TimingOptions &Opts);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_TIMING_H
