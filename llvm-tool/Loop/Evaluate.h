//===- Evaluate.h - What a group gained -----------------------------------===//

#ifndef LLVM_PGO_LOOP_EVALUATE_H
#define LLVM_PGO_LOOP_EVALUATE_H

#include "Loop/Group.h"

namespace llvm::pgo {

/// Builds the group plainly, times that against the shipped build, prints the
/// result, and keeps it for the report.
Error compareWithPlainBuild(const Group &G);

/// Writes report.html in the group's directory.
Error writeGroupReport(const Group &G);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_EVALUATE_H
