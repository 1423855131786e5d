//===- Intercept.h - What a shim does with a command ----------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_INTERCEPT_H
#define LLVM_PGO_BUILDERS_INPLACE_INTERCEPT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace llvm::pgo {

/// Runs the command \p Words of the user's build by the plan that ships, and
/// records it. Returns whether it succeeded; the tool has said why not.
Expected<bool> intercept(StringRef StateDirectory, ArrayRef<std::string> Words);

/// The file that the command \p Words would link, or "".
std::string linkedBy(ArrayRef<std::string> Words);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_INTERCEPT_H
