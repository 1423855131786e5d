//===- Comparison.cpp - A measured gain as text ---------------------------===//

#include "Report/Comparison.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::pgo;

void pgo::printComparison(const Comparison &C, raw_ostream &OS) {
  for (auto [Label, Side] : {std::pair("baseline:", &C.Baseline),
                             std::pair("optimized:", &C.Optimized)})
    OS << formatv("{0,-10} {1,9:f4} s {2,12:N} bytes  {3}\n", Label,
                  Side->Seconds, Side->FileBytes, Side->Path);
  OS << formatv("speed-up:  {0:f3}x (95% interval {1:f3} to {2:f3}; {3} pairs, "
                "{4})\n",
                C.Speedup, C.Low, C.High, C.Pairs,
                C.Paired ? "CPU time on one core" : "interleaved wall time");
  if (C.Low <= 1 && C.High >= 1)
    OS << "The difference is within the noise.\n";
}
