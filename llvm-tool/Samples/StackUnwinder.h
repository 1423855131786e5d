//===- StackUnwinder.h - The calling context of each branch ---------------===//
//
// A sample's stack is as it was after the newest branch. Going back through the
// branches, a return puts a frame on it and a call takes one off, which gives
// the stack of each earlier range.
//
// Stacks are nodes of a trie. What a branch does to one is worked out once, so
// a branch costs two lookups in tables of integers.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_SAMPLES_STACKUNWINDER_H
#define LLVM_PGO_SAMPLES_STACKUNWINDER_H

#include "AddressSpace/BinarySet.h"
#include "Samples/RangeCounts.h"
#include <mutex>

namespace llvm::pgo {

/// A BranchTrace in code numbers.
struct TraceKey {
  CodeID From, To, End;

  bool operator==(const TraceKey &Other) const {
    return From == Other.From && To == Other.To && End == Other.End;
  }
};

struct TraceKeyInfo {
  static TraceKey getEmptyKey() { return {UINT32_MAX, 0, 0}; }
  static TraceKey getTombstoneKey() { return {UINT32_MAX - 1, 0, 0}; }
  static unsigned getHashValue(const TraceKey &Key) {
    return ((uint64_t(Key.From) << 32 | Key.To) * 0x9e3779b97f4a7c15 +
            Key.End * 0xbf58476d1ce4e5b9) >>
           32;
  }
  static bool isEqual(const TraceKey &A, const TraceKey &B) { return A == B; }
};

/// Counts the samples of one binary on one thread.
class StackUnwinder {
public:
  /// \p Binary is number \p Index of \p Set, and is used only under \p Lock.
  StackUnwinder(ProfiledBinary &Binary, const BinarySet &Set, unsigned Index,
                std::mutex &Lock);

  bool owns(CodeID Code) const { return Code - First < Size; }

  /// Whether a walk of frame pointers from \p IP skips the caller.
  bool isInPrologueOrEpilogue(CodeID IP);

  /// Both arrays start with the newest entry. \p StackIsGuess says that entries
  /// of other files may look like this one's.
  void add(ArrayRef<CodeID> Stack, bool StackIsGuess,
           ArrayRef<std::pair<CodeID, CodeID>> Branches, uint64_t Count);

  /// Adds all that has been counted to \p Counts, by call addresses.
  Tally<RangeState> finish(AddressCounts &Counts,
                           std::set<uint64_t> &BadReturnAddresses);

private:
  /// What going back over a range, and the branch before it, does.
  struct Step {
    enum ActionKind : uint8_t { Skip, Stay, Pop, Push } Action;
    /// Whether branches are missing here, so that earlier stacks are unknown.
    bool LosesTrack;
    RangeState Range;
    /// The call that is popped or pushed.
    CodeID Call;
    /// With what is not an instruction of this binary as OutsideCode.
    TraceKey Trace;
  };

  uint64_t addressOf(CodeID Code) const {
    return owns(Code) ? Set.addressOf(Code) : ExternalAddress;
  }
  Step analyze(TraceKey Key);
  CodeID callReturningTo(CodeID Code);
  PathID findCallers(ArrayRef<CodeID> Stack, bool StackIsGuess);
  PathID apply(const Step &S, PathID Callers);

  ProfiledBinary &Binary;
  const BinarySet &Set;
  std::mutex &Lock;
  CodeID First, Size;

  DenseMap<TraceKey, uint32_t, TraceKeyInfo> StepIndices;
  std::vector<Step> Steps;
  DenseMap<CodeID, CodeID> Calls;
  DenseMap<CodeID, bool> Frameless;
  DenseSet<CodeID> BadReturns;

  PathTrie Stacks;
  /// The stack of all that comes before a step that loses track.
  PathID Unknown;
  /// By the stack in the high half of the key and the step in the low half.
  DenseMap<uint64_t, uint64_t> Counts;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_STACKUNWINDER_H
