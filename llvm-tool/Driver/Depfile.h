//===- Depfile.h - The compiler's list of what it has read ----------------===//

#ifndef LLVM_PGO_DRIVER_DEPFILE_H
#define LLVM_PGO_DRIVER_DEPFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// The prerequisites of the first rule in the depfile at \p Path, if it exists.
std::vector<std::string> readPrerequisites(StringRef Path);

/// Adds \p Files to those.
Error addPrerequisites(StringRef Path, ArrayRef<std::string> Files);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_DEPFILE_H
