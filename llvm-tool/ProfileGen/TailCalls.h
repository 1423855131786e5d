//===- TailCalls.h - Infers the frames that tail calls remove -------------===//
//
// If f calls g and g jumps to h, the stack shows f calling h. The sampled
// branches tell where each call and each jump between functions went, so g can
// be put back when only one chain of jumps leads from the call to h.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEGEN_TAILCALLS_H
#define LLVM_PGO_PROFILEGEN_TAILCALLS_H

#include "Samples/AddressCounts.h"
#include "Samples/ProfiledBinary.h"

namespace llvm::pgo {

class TailCallGraph {
public:
  /// Chains of more than \p MaxLength jumps are not looked for.
  TailCallGraph(ProfiledBinary &Binary, ArrayRef<CountedPair> Branches,
                unsigned MaxLength);

  /// The addresses of the jumps that led from \p Call to \p Callee. Empty if it
  /// is called directly, or by no chain or several. Valid until the next call.
  ArrayRef<uint64_t> jumpsBetween(uint64_t Call,
                                  const ProfiledFunction *Callee);

private:
  using Function = const ProfiledFunction *;
  class Search;

  unsigned MaxLength;
  DenseMap<uint64_t, SmallVector<Function, 1>> Callees;
  DenseMap<Function, SmallVector<std::pair<uint64_t, Function>, 1>> Jumps;
  DenseSet<Function> JumpTargets;
  DenseMap<std::pair<uint64_t, Function>, SmallVector<uint64_t, 1>> Chains;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_TAILCALLS_H
