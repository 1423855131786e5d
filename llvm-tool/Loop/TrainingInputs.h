//===- TrainingInputs.h - What a profile depends on -----------------------===//

#ifndef LLVM_PGO_LOOP_TRAININGINPUTS_H
#define LLVM_PGO_LOOP_TRAININGINPUTS_H

#include "Loop/Group.h"
#include "Support/Stamp.h"
#include "llvm/Support/Chrono.h"

namespace llvm::pgo {

/// Adds what can change the outcome of training \p Trained:
/// its binaries, its commands, the files that those name, and DEPENDS.
///
/// An argument may as well name a file that training writes, so the stamp to
/// save is one that is taken after training.
Error addTrainingInputs(Stamp &To, const Group &G, const Product &Trained);

/// The same without the programs, and so what an edit of their code leaves as
/// it is.
Error addTrainingData(Stamp &To, const Group &G, const Product &Trained);

/// Whether the training that began at \p Start has read data which only a
/// training build brings up to date, such as a generated script.
Expected<bool> readsBuiltData(const Group &G, const Product &Trained,
                              sys::TimePoint<> Start);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_TRAININGINPUTS_H
