//===- FunctionLists.h - Which functions a source file has ----------------===//
//
// An optimized object does not say, since it lacks those that were inlined.
// These fill in the lists of a file's notes from what does.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_FUNCTIONLISTS_H
#define LLVM_PGO_DRIVER_FUNCTIONLISTS_H

#include "Driver/Notes.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::pgo {

/// From the front end's IR, as text. To write bitcode, LLVM parses top-level
/// assembly without the options that it may need.
void listFunctionsInIR(StringRef IR, Notes &To);

/// From the names of the counters in an instrumented object.
Error listCountedFunctions(MemoryBufferRef Object, Notes &To);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_FUNCTIONLISTS_H
