//===- Sizes.h - How many bytes a call of the library handles -------------===//

#ifndef LLVM_PGO_PLUGIN_LIBRARY_SIZES_H
#define LLVM_PGO_PLUGIN_LIBRARY_SIZES_H

#include "Plugin/Library/FlowBuilder.h"

namespace llvm::pgo {

/// The sizes that a call of memcpy or the like is given. A counter profile has
/// the most frequent ones, and the rest are guessed.
class Sizes {
public:
  /// No size above \p Most, which is 16, 32 or 64, is to be handled inline.
  Sizes(const CallBase &Call, uint64_t Most);

  bool areOftenSmall() const { return share(0, Limit) >= 25; }

  /// Is given the width of some pieces and their offsets, and must finish. The
  /// pieces may overlap, but leave no gap to those before them.
  using Handler = function_ref<void(unsigned, ArrayRef<Value *>)>;
  /// Builds \p Handle for each class of small \p Size, with pieces that cover
  /// just that many bytes. Goes on for a size of 0.
  void cover(FastPath &B, Value *Size, Handler Handle) const;

private:
  /// Stands for all sizes above 64.
  static constexpr uint64_t Large = 65;

  /// In percent. Both ends are included.
  uint32_t share(uint64_t Low, uint64_t High) const;

  std::array<double, Large + 1> Shares = {};
  uint64_t Limit;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PLUGIN_LIBRARY_SIZES_H
