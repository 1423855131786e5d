//===- TrainingInputs.h - What a profile depends on -----------------------===//

#ifndef LLVM_PGO_PIPELINE_TRAININGINPUTS_H
#define LLVM_PGO_PIPELINE_TRAININGINPUTS_H

#include "Pipeline/Manifest.h"
#include "Support/Stamp.h"

namespace llvm::pgo {

/// Adds what can change the outcome of training the nested build \p Nested:
/// its binaries, its commands, the files that those name, and DEPENDS.
///
/// An argument may as well name a file that training writes, so the stamp to
/// save is one that is taken after training.
Error addTrainingInputs(Stamp &To, const Manifest &Outer,
                        const Manifest &Nested);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_TRAININGINPUTS_H
