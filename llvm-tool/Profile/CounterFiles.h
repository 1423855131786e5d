//===- CounterFiles.h - Reading what training builds count ----------------===//
//
// Runtime/CounterFile.h describes the format.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILE_COUNTERFILES_H
#define LLVM_PGO_PROFILE_COUNTERFILES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::pgo {

/// Hashes of functions' names, by the place that a call site records.
using CallTargets = DenseMap<uint64_t, uint64_t>;

bool isCounterFile(StringRef Path);

/// Adds the functions in the file \p Path. A call may reach any module, so all
/// files are added before one is read. A bad file is left for readCounterFile.
void addCallTargets(StringRef Path, CallTargets &Targets);

/// Passes each function of \p File to \p Add.
Expected<InstrProfKind>
readCounterFile(MemoryBufferRef File, const CallTargets &Targets,
                function_ref<void(const NamedInstrProfRecord &)> Add);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILE_COUNTERFILES_H
