//===- TripGuesses.h - The trip counts that a loop is likely to have ------===//
//
// They are a property in the loop's metadata, and so survive inlining and the
// loop passes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PLUGIN_VALUES_TRIPGUESSES_H
#define LLVM_PGO_PLUGIN_VALUES_TRIPGUESSES_H

#include "llvm/Analysis/LoopInfo.h"

namespace llvm::pgo {

struct TripGuess {
  /// How often the latch runs, which rotation does not change.
  unsigned Trips;
  /// Of all the times that the loop is entered.
  unsigned Percent;
};

/// The likeliest comes first.
SmallVector<TripGuess> getTripGuesses(const Loop &L);
void setTripGuesses(Loop &L, ArrayRef<TripGuess> Guesses);

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_VALUES_TRIPGUESSES_H
