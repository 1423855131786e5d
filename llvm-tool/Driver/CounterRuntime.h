//===- CounterRuntime.h - Providing for programs that count ---------------===//
//
// Runtime/Counters.c is the runtime. A link may get it as an object of its own,
// inside any number of instrumented objects, or both.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_COUNTERRUNTIME_H
#define LLVM_PGO_DRIVER_COUNTERRUNTIME_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// The words before the first flag: the compiler and its launchers.
ArrayRef<std::string> compilerIn(ArrayRef<std::string> Command);

/// Compiles the runtime to \p Object, for the target of the clang command
/// \p Compiler and with none of its other flags. Programs count in the absolute
/// path \p CountsDirectory, or nowhere if that is empty. An object that comes
/// out the same keeps its time stamp.
Error buildCounterRuntime(ArrayRef<std::string> Compiler, StringRef Object,
                          StringRef CountsDirectory);

/// The files that a compiled runtime depends on, besides its arguments and the
/// tool itself.
std::vector<std::string> counterRuntimeSources();

/// Copies the compiled \p Runtime into the native object \p Object, which then
/// needs nothing from its link. An object that has no use for the runtime, or
/// has it already, gets no copy.
Error embedCounterRuntime(StringRef Runtime, StringRef Object);

/// Creates \p Directory such that programs can count there after a change of
/// user. One that exists is left as it is.
Error createCountsDirectory(StringRef Directory);

/// Like createCountsDirectory, but starts afresh. Until gatherCounts is called,
/// programs that cannot reach the directory count in shared memory.
Error prepareCountsDirectory(StringRef Directory);

/// Moves the counts in shared memory to files in \p Directory. Call it whenever
/// training has ended, also in failure, or the memory stays in use.
Error gatherCounts(StringRef Directory);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_COUNTERRUNTIME_H
