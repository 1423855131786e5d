//===- Link.h - The driver in front of the linker -------------------------===//

#ifndef LLVM_PGO_DRIVER_LINK_H
#define LLVM_PGO_DRIVER_LINK_H

#include "Driver/BuildCommand.h"
#include "Driver/Plan.h"

namespace llvm::pgo {

/// Links \p Target as \p Plain, the project's own command, does, but with LTO
/// of those objects that may have it. Returns whether that succeeded; the
/// linker has said why not.
Expected<bool> link(const Plan &P, StringRef Target, const BuildCommand &Plain);

/// What to tell users whose project fails only with our flags.
extern const char NarrowingSwitches[];

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_LINK_H
