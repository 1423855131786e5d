//===- NinjaRules.h - Putting the shim into Meson's build.ninja -----------===//
//
// Meson has no launcher that a project can set, and a build that the user
// starts has no shims in its PATH.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_NINJARULES_H
#define LLVM_PGO_BUILDERS_INPLACE_NINJARULES_H

#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Has each C and C++ command of the Ninja file \p Path go through the shim,
/// and depend on \p StampFile, which is a path as that file spells it.
Error attachToNinja(StringRef Path, StringRef StateDirectory,
                    StringRef StampFile);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_NINJARULES_H
