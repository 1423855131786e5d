//===- TrainingRuns.h - Running the training commands ---------------------===//

#ifndef LLVM_PGO_LOOP_TRAININGRUNS_H
#define LLVM_PGO_LOOP_TRAININGRUNS_H

#include "Loop/Product.h"
#include "Loop/Transcript.h"

namespace llvm::pgo {

/// Gives the words to put before the command numbered \p Index, from 0.
using RunPrefix = function_ref<std::vector<std::string>(size_t Index)>;

/// Empties \p Samples and runs the training commands of \p Trained, which leave
/// their data there. No process outlives this; what they leave running
/// has \p LingerSeconds to end by itself.
Expected<Transcript> runTraining(const Product &Trained, StringRef Samples,
                                 RunPrefix Prefix = nullptr,
                                 double LingerSeconds = 0);

/// \p Trained, in which a command has hung once it takes many times as long as
/// it did \p Earlier.
Product withTimesOf(const Transcript &Earlier, Product Trained);

/// Runs them without a word, for what they print alone.
Expected<Transcript> rerunTraining(const Product &Trained);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_TRAININGRUNS_H
