//===- TuningFile.h - The result of a search, as text ---------------------===//
//
//   # A comment.
//   mode cs
//   choice inline-more
//   unpredictable heap.h:232:8
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_LOOP_TUNINGFILE_H
#define LLVM_PGO_LOOP_TUNINGFILE_H

#include "Driver/Flags.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// One way to optimize a group: what a search tries, and what the file holds.
struct Variant {
  /// It is never Mode::Tune.
  Mode Method = Mode::CS;
  Tuning Tuned;
};

std::string formatTuning(Mode Method, const Tuning &T);

/// \p Path is the name of \p Text in errors.
Error parseTuning(StringRef Text, StringRef Path, Mode &Method, Tuning &T);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_TUNINGFILE_H
