//===- Collect.h - From a training build to a profile ---------------------===//

#ifndef LLVM_PGO_LOOP_COLLECT_H
#define LLVM_PGO_LOOP_COLLECT_H

#include "Loop/StageBuild.h"
#include "Loop/Transcript.h"

namespace llvm::pgo {

/// Trains the generate build \p First, which has built \p Trained, and any
/// later stage of the mode. Replaces \p Output only if all of that succeeds.
Error collectProfile(const Group &G, const StageBuild &First,
                     const Product &Trained, StringRef Output);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_COLLECT_H
