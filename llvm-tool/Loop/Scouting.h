//===- Scouting.h - Where training spends its time in a build -------------===//

#ifndef LLVM_PGO_LOOP_SCOUTING_H
#define LLVM_PGO_LOOP_SCOUTING_H

#include "Loop/Product.h"
#include "llvm/ADT/StringSet.h"

namespace llvm::pgo {

struct ScoutReport {
  /// The real paths of the programs and libraries that training has run.
  StringSet<> Loaded;
  /// By symbol.
  StringMap<double> Samples;
};

/// Samples the training of \p Built, which needs no flags of ours for that.
/// The recordings go into \p Scratch, and are deleted.
Expected<ScoutReport> scout(const Product &Built, StringRef Scratch);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_SCOUTING_H
