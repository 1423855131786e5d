//===- Comparison.cpp - The measured gain of one build over another -------===//

#include "Analysis/Comparison.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/UTF8.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <cmath>

using namespace llvm;
using namespace llvm::pgo;

/// The 97.5th percentile of Student's t, by its Cornish-Fisher expansion.
static double studentT(double Freedom) {
  if (Freedom < 3)
    return Freedom < 2 ? 12.706 : 4.303;
  return 1.96 + (2.372 + (2.822 + 2.9 / Freedom) / Freedom) / Freedom;
}

// Noise multiplies a time, so the statistics are of logarithms. The two runs of
// a pair meet much the same noise, which their ratio cancels. What it does not
// cancel comes as rare, large outliers, so a fifth of the ratios is trimmed
// from each end, with Tukey and McLaughlin's interval for a trimmed mean.
void Comparison::estimate(ArrayRef<std::pair<double, double>> Times) {
  auto LogRatio = [](auto Pair) { return std::log(Pair.first / Pair.second); };
  std::vector<std::pair<double, double>> Sorted = Times;
  sort(Sorted, [&](auto A, auto B) { return LogRatio(A) < LogRatio(B); });
  Pairs = Times.size();
  size_t Trim = Pairs < 8 ? 0 : Pairs / 5;
  auto Kept = ArrayRef(Sorted).drop_front(Trim).drop_back(Trim);

  double N = Kept.size(), Before = 0, After = 0, Sum = 0, Squares = 0;
  for (auto [A, B] : Kept) {
    Before += std::log(A) / N;
    After += std::log(B) / N;
  }
  for (auto Pair : Sorted) {
    double X = std::clamp(LogRatio(Pair), LogRatio(Kept.front()),
                          LogRatio(Kept.back())) -
               (Before - After);
    Sum += X;
    Squares += X * X;
  }
  double Spread = std::max(Squares - Sum * Sum / Pairs, 0.0);
  // With few pairs, that interval is a little narrow at N - 1 degrees.
  double Margin =
      std::exp(studentT(N - (Trim ? 2 : 1)) * std::sqrt(Spread / (N - 1) / N));
  Baseline.Seconds = std::exp(Before);
  Optimized.Seconds = std::exp(After);
  Speedup = std::exp(Before - After);
  Low = Speedup / Margin;
  High = Speedup * Margin;
}

static json::Object describe(const Comparison::Side &S) {
  return json::Object{
      {"path", asUTF8(S.Path)}, {"seconds", S.Seconds}, {"bytes", S.FileBytes}};
}

void pgo::printComparisonAsJSON(const Comparison &C, raw_ostream &OS) {
  json::Value Root = json::Object{{"baseline", describe(C.Baseline)},
                                  {"optimized", describe(C.Optimized)},
                                  {"speedup", C.Speedup},
                                  {"low", C.Low},
                                  {"high", C.High},
                                  {"pairs", C.Pairs},
                                  {"paired", C.Paired}};
  OS << formatv("{0:2}\n", Root);
}

namespace llvm::pgo {
static bool fromJSON(const json::Value &V, Comparison::Side &S, json::Path P) {
  json::ObjectMapper M(V, P);
  return M && M.map("path", S.Path) && M.map("seconds", S.Seconds) &&
         M.map("bytes", S.FileBytes);
}

static bool fromJSON(const json::Value &V, Comparison &C, json::Path P) {
  json::ObjectMapper M(V, P);
  return M && M.map("baseline", C.Baseline) &&
         M.map("optimized", C.Optimized) && M.map("speedup", C.Speedup) &&
         M.map("low", C.Low) && M.map("high", C.High) &&
         M.map("pairs", C.Pairs) && M.map("paired", C.Paired);
}
} // namespace llvm::pgo

Expected<Comparison> pgo::readComparison(StringRef Path) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  Expected<Comparison> C = json::parse<Comparison>((*File)->getBuffer());
  if (!C)
    return makeFileError(Path, toString(C.takeError()),
                         "pass the output of 'llvm-pgo compare --json'");
  return C;
}
