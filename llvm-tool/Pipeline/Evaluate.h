//===- Evaluate.h - What a group gained -----------------------------------===//

#ifndef LLVM_PGO_PIPELINE_EVALUATE_H
#define LLVM_PGO_PIPELINE_EVALUATE_H

#include "Pipeline/Manifest.h"

namespace llvm::pgo {

/// Builds the group plainly, times that against the outer build, prints the
/// result, and keeps it for the report.
Error compareWithPlainBuild(const Manifest &M);

/// Writes report.html in the group's directory.
Error writeGroupReport(const Manifest &M);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_EVALUATE_H
