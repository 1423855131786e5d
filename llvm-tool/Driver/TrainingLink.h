//===- TrainingLink.h - Links that keep their symbols ---------------------===//
//
// Many projects strip a release build, with a linker flag or a later step.
// Samples and reports need what that removes, so a training build links without
// such flags, and with a copy that later steps do not know of.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_TRAININGLINK_H
#define LLVM_PGO_DRIVER_TRAININGLINK_H

#include "Driver/BuildCommand.h"
#include "Driver/Plan.h"

namespace llvm::pgo {

/// Like link, in a training build.
Expected<bool> linkForTraining(const Plan &P, StringRef Target,
                               const BuildCommand &Plain);

/// \p File as it was linked by the plan in \p Directory, if a later step has
/// changed its size; or else \p File.
std::string unstripped(StringRef Directory, StringRef File);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_TRAININGLINK_H
