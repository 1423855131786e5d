//===- CounterFiles.h - Reading what training builds count ----------------===//
//
// Runtime/CounterFile.h describes the format.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEDATA_COUNTERFILES_H
#define LLVM_PGO_PROFILEDATA_COUNTERFILES_H

#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::pgo {

bool isCounterFile(StringRef Path);

/// Warns if \p Path is the mark of a process that could not count.
void warnIfCountsWereLost(StringRef Path);

/// Whether \p Record holds the trip counts of a loop, and is not a function's.
bool isLoopRecord(const NamedInstrProfRecord &Record);

/// Passes each function of \p File, and each loop that ran, to \p Add.
Expected<InstrProfKind>
readCounterFile(MemoryBufferRef File,
                function_ref<void(const NamedInstrProfRecord &)> Add);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_COUNTERFILES_H
