//===- Modules.h - Which code may be traced -------------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_MODULES_H
#define LLVM_PGO_RUNTIME_SAMPLER_MODULES_H

#include "Runtime/Sampler/System.h"

namespace llvm::pgo::sampler::modules {

/// Comes first. False if this glibc lacks what the rest needs.
bool findLoader();

/// The end of the traceable code that starts at \p Address; \p Address itself
/// if there is none. The caller holds the cache's lock.
uint64_t traceableEnd(uint64_t Address);

/// Whether \p Address is in code that the recorder has been told of.
bool isKnown(uint64_t Address);

/// Tells the recorder of the code at \p Address. Returns false if it is not in
/// a loaded file. The caller holds the cache's lock.
bool discover(uint64_t Address);

/// False if a known module has been unloaded behind the sampler's back.
bool areCurrent();

/// Whether some of \p Pages are code of the file at their start or their end.
bool holdsCode(Range Pages);

/// Has \p Pages run in place for good. Returns false if they did already. The
/// caller holds the cache's lock.
bool exclude(Range Pages);

/// The address space that the sampler and its decoder take.
uint64_t ownSize(bool WritableOnly);

/// No burst may be under way.
void forget();

} // namespace llvm::pgo::sampler::modules

#endif // LLVM_PGO_RUNTIME_SAMPLER_MODULES_H
