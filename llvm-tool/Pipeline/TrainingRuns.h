//===- TrainingRuns.h - Running the training commands ---------------------===//

#ifndef LLVM_PGO_PIPELINE_TRAININGRUNS_H
#define LLVM_PGO_PIPELINE_TRAININGRUNS_H

#include "Pipeline/Manifest.h"
#include "Pipeline/Transcript.h"

namespace llvm::pgo {

/// Gives the words to put before the command numbered \p Index, from 0.
using RunPrefix = function_ref<std::vector<std::string>(size_t Index)>;

/// Empties \p Samples and runs the training commands of the nested build
/// \p Nested, which leave their data there. No process outlives this.
Expected<Transcript> runTraining(const Manifest &Nested, StringRef Samples,
                                 RunPrefix Prefix = nullptr);

/// \p Nested, in which a command has hung once it takes many times as long as
/// it did \p Earlier.
Manifest withTimesOf(const Transcript &Earlier, Manifest Nested);

/// Runs them in order and without a word, for what they print alone.
Expected<Transcript> rerunTraining(const Manifest &Nested);

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_TRAININGRUNS_H
