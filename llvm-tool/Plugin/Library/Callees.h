//===- Callees.h - Which calls go to the system's libraries ---------------===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_CALLEES_H
#define LLVM_PGO_PLUGIN_LIBRARY_CALLEES_H

#include "llvm/IR/InstrTypes.h"

namespace llvm::pgo {

/// Whether the system's library provides \p Name to \p F, as opposed to the
/// program. This respects -fno-builtin.
bool isFromLibrary(StringRef Name, const Function &F);

/// If \p I is an ordinary call of a function from a library, returns its name.
/// Returns "" on a machine of fewer than 64 bits, for which our layouts do not
/// hold and where our arithmetic would itself call a library.
StringRef libraryCallee(const Instruction &I);

/// Whether the result and then the parameters of \p F are as the letters of
/// \p Types say: v for void, p for a pointer, f and d for float and double, and
/// c, i and l for integers of 8, 32 and 64 bits.
bool hasSignature(const Function &F, StringRef Types);

/// Whether \p M is for glibc on x86-64 or AArch64. Elsewhere, its tables have
/// another byte order, or libstdc++ has several sets of facets.
bool hasGlibc(const Module &M);

/// Whether \p F may use the vector instructions that every x86-64 has.
bool hasSSE2(const Function &F);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_CALLEES_H
