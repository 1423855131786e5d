//===- NestedLink.h - Links that keep their symbols -----------------------===//
//
// Many projects strip a release build, with a linker flag or a POST_BUILD step.
// Samples and reports need what that removes, so a nested build links through
// us: without such flags, and with a copy that later steps do not know of.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_NESTEDLINK_H
#define LLVM_PGO_PIPELINE_NESTEDLINK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Runs the link command \p Words for the nested build that is kept in
/// \p Directory, and returns whether it succeeded. It has said why not.
Expected<bool> linkNested(StringRef Directory, ArrayRef<std::string> Words);

/// \p File as it was linked, if a later step has changed its size; or else \p
/// File.
std::string unstripped(StringRef Directory, StringRef File);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_NESTEDLINK_H
