//===- BitcodeLists.h - Which functions instrumented bitcode has ----------===//

#ifndef LLVM_PGO_DRIVER_BITCODELISTS_H
#define LLVM_PGO_DRIVER_BITCODELISTS_H

#include "Driver/Notes.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::pgo {

/// Like listCountedFunctions, for what a project's own LTO makes of a file.
Error listCountedBitcode(MemoryBufferRef Bitcode, Notes &To);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_BITCODELISTS_H
