//===- Collect.h - From a training build to a profile ---------------------===//

#ifndef LLVM_PGO_PIPELINE_COLLECT_H
#define LLVM_PGO_PIPELINE_COLLECT_H

#include "Pipeline/NestedBuild.h"
#include "Pipeline/Transcript.h"

namespace llvm::pgo {

/// Trains the generate build \p First, whose manifest is \p Trained, and any
/// later stage of the mode. Replaces \p Output only if all of that succeeds.
Error collectProfile(const Manifest &Outer, const NestedBuild &First,
                     const Manifest &Trained, StringRef Output);

/// Samples the training of \p Trained, into the directory \p Samples.
Expected<Transcript> recordTraining(const Manifest &Trained, StringRef Samples);
/// The files that this left there.
std::vector<std::string> recordingsIn(StringRef Samples);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_COLLECT_H
