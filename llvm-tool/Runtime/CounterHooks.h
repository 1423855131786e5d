//===- CounterHooks.h - What instrumented code knows of the runtime -------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERHOOKS_H
#define LLVM_PGO_RUNTIME_COUNTERHOOKS_H

/// What each function calls first, unless the plug-in has lowered its counters.
/// LLVM takes only a few names, and this one is neither the C library's nor a
/// surprise to a script that lists an object's symbols.
#define COUNTER_ENTRY_HOOK "__mcount"

/// The plug-in acts on the functions that have this attribute.
#define COUNTER_ATTRIBUTE "llvm-pgo-counters"

/// The runtime's record. Its first word is the bias of the shared counters. Its
/// second is null, or points to a thread pointer and the bias of that thread.
#define COUNTER_RECORD "__llvm_pgo_record"

/// Adds a step to a counter, and returns the bias that the calling thread may
/// use until its next call, or 0 if it has none. It keeps all registers but the
/// flags and these:
///
///            Counter and step                     Result  Clobbered
///   x86-64   on the stack, below the 128 bytes    r11
///            of the red zone; it pops all three
///   AArch64  x14 and x15                          x14     x15-x17, x30
#define COUNTER_UPDATE_HOOK "__llvm_pgo_update"

#endif // LLVM_PGO_RUNTIME_COUNTERHOOKS_H
