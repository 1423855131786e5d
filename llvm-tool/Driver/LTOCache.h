//===- LTOCache.h - Keeping ThinLTO's machine code between links ----------===//
//
// After an edit, only the modules that hold or import the edited code need to
// be optimized again. The linker's cache does not look into the profile, so it
// lasts only as long as the plan.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_LTOCACHE_H
#define LLVM_PGO_DRIVER_LTOCACHE_H

#include "Driver/BuildCommand.h"
#include "Driver/Plan.h"

namespace llvm::pgo {

/// Runs the link \p Command with the cache of \p P, if it may have that.
Expected<Outcome> runWithLTOCache(const Plan &P, const BuildCommand &Command);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_LTOCACHE_H
