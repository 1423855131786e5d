//===- Compile.h - The driver in front of the compiler --------------------===//

#ifndef LLVM_PGO_DRIVER_COMPILE_H
#define LLVM_PGO_DRIVER_COMPILE_H

#include "Driver/BuildCommand.h"
#include "Driver/Plan.h"

namespace llvm::pgo {

/// Compiles the file of \p Plain, the project's own command, with what \p P
/// gives it. Returns whether that succeeded; the compiler has said why not.
Expected<bool> compile(const Plan &P, const BuildCommand &Plain);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_COMPILE_H
