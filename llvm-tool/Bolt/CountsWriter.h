//===- CountsWriter.h - Keeping BOLT's second process out of the way ------===//
//
// To write counts periodically, BOLT's runtime forks as the program starts, and
// the fork lives until the program has been reaped. A program that waits for
// all its children then waits for ever, and so does whatever reads the
// program's output to its end before reaping it, as a shell does for $(...).
// BOLT has no option against either, so we edit the instrumented copy.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BOLT_COUNTSWRITER_H
#define LLVM_PGO_BOLT_COUNTSWRITER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// The writer spells its ID in place of the eight letters.
constexpr StringLiteral CountsFileName = "aaaaaaaa.fdata";

/// Changes the instrumented file \p Path, which writes to CountsFileName, so
/// that the writer is a child that wait does not see, holds none of the
/// program's files, gets none of its signals, and has a file of its own. \p
/// SpareAddress is that of the runtime's procedure to clear the counters, which
/// is overwritten. Returns false for any runtime but x86-64's.
Expected<bool> detachCountsWriter(StringRef Path, uint64_t SpareAddress);

} // namespace llvm::pgo

#endif // LLVM_PGO_BOLT_COUNTSWRITER_H
