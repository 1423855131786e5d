//===- Results.h - What the profile tells of a call's result --------------===//
//
// Where a branch of a fast path settles the caller's test of the result, the
// optimizer joins the two and keeps our odds. A mere guess would then undo the
// profile, and could make a hot loop seem to end after a few rounds.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_RESULTS_H
#define LLVM_PGO_PLUGIN_LIBRARY_RESULTS_H

#include "llvm/IR/Constant.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/Support/BranchProbability.h"

namespace llvm::pgo {

/// How likely \p Call is to return \p Result. That is one half, unless the
/// caller branches on it.
BranchProbability chanceOf(const CallBase &Call, const Constant *Result);

inline BranchProbability chanceOfZero(const CallBase &Call) {
  return chanceOf(Call, Constant::getNullValue(Call.getType()));
}

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_RESULTS_H
