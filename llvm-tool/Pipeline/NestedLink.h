//===- NestedLink.h - Links that keep their symbols -----------------------===//
//
// Many projects strip a release build, with a linker flag or a POST_BUILD step.
// Samples and reports need what that removes, so a nested build links through
// us: without such flags, and with a copy that later steps do not know of.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_NESTEDLINK_H
#define LLVM_PGO_PIPELINE_NESTEDLINK_H

#include "Driver/BuildCommand.h"
#include "Driver/Plan.h"
#include "Pipeline/Manifest.h"

namespace llvm::pgo {

/// Like link, in the training build \p Nested.
Expected<bool> linkForTraining(const Manifest &Nested, const Plan &P,
                               StringRef Target, const BuildCommand &Plain);

/// \p File as it was linked, if a later step has changed its size; or else \p
/// File.
std::string unstripped(StringRef Directory, StringRef File);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_NESTEDLINK_H
