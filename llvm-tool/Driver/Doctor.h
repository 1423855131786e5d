//===- Doctor.h - What this machine and toolchain can do ------------------===//

#ifndef LLVM_PGO_DRIVER_DOCTOR_H
#define LLVM_PGO_DRIVER_DOCTOR_H

#include "Driver/Flags.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

struct Capability {
  /// A word for scripts, such as "lto".
  std::string Name;
  std::string Description;
  /// Why it is missing and how to get it; empty if it is there.
  std::string Problem;
};

/// Tries everything out. \p Compiler is a command; empty is the newest clang.
std::vector<Capability> examine(std::vector<std::string> Compiler);

/// Fails unless \p Compiler can build with \p LTO.
Error checkToolchain(std::vector<std::string> Compiler, LTOKind LTO);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_DOCTOR_H
