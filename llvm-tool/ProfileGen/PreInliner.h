//===- PreInliner.h - Decides ahead of the compiler what to inline --------===//
//
// With ThinLTO, the compiler cannot give the counts of a call that it declines
// to inline back to a callee in another module. So the decisions are made here,
// callers first, from the sizes that the profiled binary shows: a context that
// is to be inlined is marked, and any other is merged into its function's.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEGEN_PREINLINER_H
#define LLVM_PGO_PROFILEGEN_PREINLINER_H

#include "ProfileGen/ContextTree.h"

namespace llvm {
class MCDecodedPseudoProbeInlineTree;
class ProfileSummary;
} // namespace llvm

namespace llvm::pgo {

/// The size of each function's code, alone and in each place it was inlined.
class InlinedSizes {
public:
  void add(ProfiledBinary &Binary,
           ArrayRef<const ProfiledFunction *> Functions);

  /// The size in the context that shares the most callers with \p Context.
  uint32_t lookup(const ContextTrieNode &Context);

private:
  void addCode(ProfiledBinary &Binary, const ProfiledFunction &Function);
  void addVanished(const MCDecodedPseudoProbeInlineTree &Body);

  /// The children of a node are its callers.
  ContextTrieNode Root;
  DenseMap<const char *, uint64_t> Hashes;
};

/// \p Summary is of the profile with all contexts merged.
void preInline(ContextTree &Tree, InlinedSizes &Sizes, ProfileSummary &Summary,
               const PreInlineOptions &Opts);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_PREINLINER_H
