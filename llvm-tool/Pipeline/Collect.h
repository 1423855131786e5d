//===- Collect.h - From a training build to a profile ---------------------===//

#ifndef LLVM_PGO_PIPELINE_COLLECT_H
#define LLVM_PGO_PIPELINE_COLLECT_H

#include "Pipeline/NestedBuild.h"

namespace llvm::pgo {

struct InstrMergeOptions;

/// Trains the generate build \p First, whose manifest is \p Trained, and any
/// later stage of the mode. Replaces \p Output only if all of that succeeds.
Error collectProfile(const Manifest &Outer, const NestedBuild &First,
                     const Manifest &Trained, StringRef Output);

/// Samples the training of \p Trained, into the directory \p Samples.
Error recordTraining(const Manifest &Trained, StringRef Samples);
/// The files that this left there.
std::vector<std::string> recordingsIn(StringRef Samples);

/// The previous version of the format, which every clang that we drive reads.
InstrMergeOptions portableFormat();

/// Writes the form of \p Profile that the compiler is given, and keeps
/// \p Output as it is if that holds the same already.
Error prepareForCompiler(Mode Method, StringRef Profile, StringRef Output);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_COLLECT_H
