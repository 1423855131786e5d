//===- CounterHooks.h - What instrumented code knows of the runtime -------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERHOOKS_H
#define LLVM_PGO_RUNTIME_COUNTERHOOKS_H

/// What each function calls first, unless the plug-in has lowered its counters.
/// LLVM takes only a few names, and this one is neither the C library's nor a
/// surprise to a script that lists an object's symbols.
#define COUNTER_ENTRY_HOOK "__mcount"

/// The plug-in acts on the functions that have this attribute.
#define COUNTER_ATTRIBUTE "llvm-pgo-counters"

/// In those that have this one too, it counts the trips of loops.
#define COUNTER_LOOPS_ATTRIBUTE "llvm-pgo-count-trips"

/// The runtime's record. Its second word is null, or points to a thread pointer
/// and the bias of that thread. Its third word then has that bias too.
#define COUNTER_RECORD "__llvm_pgo_record"

/// Adds a step to a counter, and returns the bias that the calling thread may
/// use until its next call, or 0 if it has none. It keeps all registers but the
/// flags and those named here.
///
///   x86-64:   The step and then the counter are pushed, and the result
///   replaces
///             the counter.
///   AArch64:  The counter is in x14, the step in x15 and the result in x14.
///             x15 to x17 and x30 are lost.
#define COUNTER_UPDATE_HOOK "__llvm_pgo_update"

/// The same as a function with the convention preserve_most, and no result.
#define COUNTER_COLD_HOOK "__llvm_pgo_update_cold"

#endif // LLVM_PGO_RUNTIME_COUNTERHOOKS_H
