//===- AddressCounts.h - What ran, by link-time address -------------------===//
//
// Two consecutive branch records show that the code between them ran:
//
//   From ---taken---> To .. .. .. End ---taken--->
//   `------ branch ----'`-- range --'
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_SAMPLES_ADDRESSCOUNTS_H
#define LLVM_PGO_SAMPLES_ADDRESSCOUNTS_H

#include "Samples/CallPaths.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm::pgo {

/// Stands for any address outside the binary, as in llvm-profgen's files.
constexpr uint64_t ExternalAddress = 1;

/// A branch and the range after it, as recorded: nothing has been checked.
struct BranchTrace {
  /// End is also external if the sample ends before the range does.
  uint64_t From, To, End;
  uint64_t Count;
};

/// A taken branch, or the first and last instructions of a range.
struct CountedPair {
  uint64_t From, To;
  uint64_t Count;
  /// The context in which it ran.
  PathID Path = EmptyPath;
};

/// Loads from a virtual table by one instruction.
struct VTableCount {
  uint64_t Address;
  StringRef Table;
  uint64_t Count;
};

/// The counts of one binary.
struct AddressCounts {
  /// What the labels of Paths are.
  enum ContextKind {
    NoContexts,
    /// The addresses of the calls that led to the function.
    CallAddresses,
    /// Frames, inlined ones included, that end with the function itself.
    SourceFrames,
  } Contexts = NoContexts;

  /// Sorted by path and address, without repetitions, after normalize().
  std::vector<CountedPair> Ranges, Branches;

  PathTrie Paths;
  FrameTable Frames;
  /// The paths of SourceFrames whose last function was inlined.
  DenseSet<PathID> InlinedPaths;

  /// What Ranges and Branches were made from, if there are NoContexts. Sorted.
  std::vector<BranchTrace> Traces;
  std::vector<VTableCount> VTables;

  bool empty() const { return Ranges.empty() && Branches.empty(); }
  void normalize();

  /// Visits each path that has counts.
  void forEachContext(function_ref<void(PathID, ArrayRef<CountedPair> Ranges,
                                        ArrayRef<CountedPair> Branches)>
                          Visit) const;
};

/// Cuts overlapping ranges into disjoint spans, whose counts are the sums:
///
///   |--- 5 ---|                 |- 5 -|- 7 -|- 2 -|
///         |---- 2 ----|    =>
///
/// Visits, in order, those that some range covers, even with a count of 0. A
/// span's bounds are inclusive, and may fall inside instructions.
void forEachSpan(
    ArrayRef<CountedPair> Ranges,
    function_ref<void(uint64_t First, uint64_t Last, uint64_t Count)> Visit);

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_ADDRESSCOUNTS_H
