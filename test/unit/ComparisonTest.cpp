//===- ComparisonTest.cpp - Tests of the speed-up's interval --------------===//

#include "Analysis/Comparison.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm::pgo;

// Both runs of a pair meet the same slow drift, and each its own jitter.
TEST(Comparison, IntervalHoldsTheTruth95TimesIn100) {
  std::mt19937 Random(1);
  std::lognormal_distribution<double> Drift(0, 0.4), Jitter(0, 0.05);
  for (unsigned Pairs : {2, 4, 10, 40}) {
    unsigned Held = 0;
    for (unsigned Trial = 0; Trial != 4000; ++Trial) {
      std::vector<std::pair<double, double>> Times;
      while (Times.size() != Pairs) {
        double Load = Drift(Random), Slow = 1.2 * Load * Jitter(Random);
        Times.emplace_back(Slow, Load * Jitter(Random));
      }
      Comparison C;
      C.estimate(Times);
      Held += C.Low <= 1.2 && 1.2 <= C.High;
    }
    EXPECT_NEAR(Held / 4000.0, 0.95, 0.012) << Pairs << " pairs";
  }
}

TEST(Comparison, OneDisturbedRunChangesNothing) {
  std::vector<std::pair<double, double>> Times(9, {3, 2});
  Times.emplace_back(30, 2);
  Comparison C;
  C.estimate(Times);
  EXPECT_NEAR(C.Low, 1.5, 1e-6);
  EXPECT_NEAR(C.High, 1.5, 1e-6);
}
