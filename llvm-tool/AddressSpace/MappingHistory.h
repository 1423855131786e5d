//===- MappingHistory.h - The mappings of every process, over time --------===//
//
// Each stretch of a process's life between a fork or an exec and the next is an
// image. It holds only its own mappings, in order of time; an address that none
// of them covers is looked up in the parent, as that was at the fork. So forks
// cost nothing, and no state is copied for each event.
//
// An image's mappings are indexed by a segment tree over their end points, so
// "the latest of the first N that covers this address" takes O(log^2) time.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_ADDRESSSPACE_MAPPINGHISTORY_H
#define LLVM_PGO_ADDRESSSPACE_MAPPINGHISTORY_H

#include "Trace/Recording.h"
#include <deque>
#include <map>

namespace llvm::pgo {

class MappingHistory {
  struct Image;

public:
  /// The address space of one process at one time.
  struct View {
    const Image *Newest = nullptr;
    uint64_t Time = 0;
    /// How many of the mappings that it can see have been made by then.
    size_t Version = 0;

    /// Equal views give equal answers.
    bool operator==(const View &Other) const {
      return Newest == Other.Newest && Version == Other.Version;
    }
  };

  /// Addresses from First to Last all have this mapping, which may be null.
  struct Region {
    uint64_t First = 0, Last = UINT64_MAX;
    const ProcessEvent *Mapping = nullptr;
  };

  /// \p Events, in order of time, must outlive the history. Data mappings are
  /// left out.
  ///
  /// Samples that name no known process see the mappings of all processes, and
  /// above the rest those of processes that have made an \p IsWanted one. With
  /// \p ForksMayBeMissing, so does a process whose start is unknown.
  MappingHistory(ArrayRef<ProcessEvent> Events,
                 function_ref<bool(const ProcessEvent &)> IsWanted,
                 bool ForksMayBeMissing);
  MappingHistory(const MappingHistory &) = delete;

  View viewAt(int32_t Pid, uint64_t Time) const;
  Region lookup(View Space, uint64_t Address) const;

private:
  struct Image {
    uint64_t Start = 0;
    /// The parent is seen as it was at this time, or else at the same time.
    const Image *Parent = nullptr;
    std::optional<uint64_t> ForkTime;
    std::vector<const ProcessEvent *> Mappings;

    /// Leaf I is from Bounds[I] up to Bounds[I + 1]. Each node lists, in order,
    /// the mappings that cover all its leaves.
    std::vector<uint64_t> Bounds;
    std::vector<SmallVector<uint32_t, 2>> Tree;

    void buildTree();
    uint32_t visibleAt(uint64_t Time) const;
    void narrow(uint32_t Visible, uint64_t Address, Region &Result) const;
  };

  Image &startImage(int32_t Pid, uint64_t Time, const Image *Parent);
  const Image *imageAt(int32_t Pid, uint64_t Time) const;

  bool ForksMayBeMissing;
  std::deque<Image> Images;
  /// Each process's images in order of time.
  std::map<int32_t, SmallVector<Image *, 1>> Processes;
  /// Every process sees Kernel.
  Image Kernel, AnyProcess, WantedProcesses;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_ADDRESSSPACE_MAPPINGHISTORY_H
