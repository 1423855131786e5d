//===- Comparison.h - A measured gain as text -----------------------------===//

#ifndef LLVM_PGO_REPORT_COMPARISON_H
#define LLVM_PGO_REPORT_COMPARISON_H

#include "Analysis/Comparison.h"

namespace llvm::pgo {

void printComparison(const Comparison &C, raw_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_COMPARISON_H
