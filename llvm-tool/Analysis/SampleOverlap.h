//===- SampleOverlap.h - How alike two sample profiles are ----------------===//
//
// The measures are llvm-profdata's. A line here is a line or a probe, in a
// function or in what was inlined into it.
//
// Overlap compares counts: the sum over lines of the smaller count, divided by
// the sum of the larger. Similarity compares shares, so the length of a run
// does not matter. Inside a function it is 1 minus half the distance between
// the lines' shares of the function. That is multiplied by 1 minus the distance
// between the function's shares of the two profiles. For the program, it is the
// mean over functions, each weighted by its mean share.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_ANALYSIS_SAMPLEOVERLAP_H
#define LLVM_PGO_ANALYSIS_SAMPLEOVERLAP_H

#include "llvm/Support/Error.h"

namespace llvm::sampleprof {
class FunctionSamples;
} // namespace llvm::sampleprof

namespace llvm::pgo {

struct LineTally {
  uint64_t Sum = 0;
  uint64_t Peak = 0;
  uint64_t NumHot = 0;
};

LineTally tallyLines(const sampleprof::FunctionSamples &Function,
                     uint64_t HotThreshold);

/// Things that are in both profiles, or in one only.
struct SharedCount {
  uint64_t Both = 0;
  uint64_t BaseOnly = 0;
  uint64_t TestOnly = 0;

  void add(bool InBase, bool InTest, uint64_t Count = 1) {
    if (InBase || InTest)
      (!InTest ? BaseOnly : !InBase ? TestOnly : Both) += Count;
  }
  uint64_t either() const { return Both + BaseOnly + TestOnly; }
};

/// The samples of a function, or of a program, in the two profiles.
struct SampleComparison {
  uint64_t Base = 0;
  uint64_t Test = 0;
  /// The sums over lines of the smaller and of the larger count.
  uint64_t Smaller = 0;
  uint64_t Larger = 0;
  /// The samples on lines that the other profile lacks.
  uint64_t BaseOnly = 0;
  uint64_t TestOnly = 0;
  double Similarity = 0;
};

struct FunctionComparison : SampleComparison {
  std::string Name;
  bool InBase = false;
  /// The largest count in the test profile.
  uint64_t TestPeak = 0;
};

struct SampleOverlap : SampleComparison {
  SharedCount Functions;
  SharedCount HotFunctions;
  SharedCount HotLines;
  /// The functions of the test profile, the heaviest in the base first.
  std::vector<FunctionComparison> Details;
};

Expected<SampleOverlap> compareSampleProfiles(StringRef BasePath,
                                              StringRef TestPath);

/// \p Part of \p Whole; none of nothing.
inline double share(uint64_t Part, uint64_t Whole) {
  return Whole ? double(Part) / Whole : 0;
}

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_SAMPLEOVERLAP_H
