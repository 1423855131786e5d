//===- TrainingSummary.h - The lines that end a training run --------------===//

#ifndef LLVM_PGO_REPORT_TRAININGSUMMARY_H
#define LLVM_PGO_REPORT_TRAININGSUMMARY_H

#include "CallGraph/ProfileDigest.h"

namespace llvm::pgo {

struct TrainingSummary {
  size_t Runs = 0;
  size_t Targets = 0;
  size_t Sources = 0;
  std::string Profile;
};

std::string describeTraining(const TrainingSummary &Summary,
                             const ProfileDigest &Digest);

/// A symbol, demangled and short enough for one line.
std::string briefName(StringRef Symbol);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_TRAININGSUMMARY_H
