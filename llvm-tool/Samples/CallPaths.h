//===- CallPaths.h - Call stacks as small integers ------------------------===//

#ifndef LLVM_PGO_SAMPLES_CALLPATHS_H
#define LLVM_PGO_SAMPLES_CALLPATHS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace llvm::pgo {

using PathID = uint32_t;
constexpr PathID EmptyPath = 0;

/// Outer frames beyond this many are ignored, which bounds the quadratic search
/// for recursion and the depth of recursion over a profile.
constexpr size_t MaxPathLength = 1024;

/// Numbers sequences of labels, outermost first. A path's number is higher than
/// its parent's.
class PathTrie {
public:
  PathID child(PathID Parent, uint64_t Label) {
    auto [Found, IsNew] = Children.try_emplace({Parent, Label}, Nodes.size());
    if (IsNew)
      Nodes.emplace_back(Parent, Label);
    return Found->second;
  }
  PathID find(ArrayRef<uint64_t> Labels);

  size_t size() const { return Nodes.size(); }
  PathID parent(PathID Path) const { return Nodes[Path].first; }
  uint64_t label(PathID Path) const { return Nodes[Path].second; }
  /// The last MaxPathLength labels.
  SmallVector<uint64_t, 32> labels(PathID Path) const;

private:
  using Node = std::pair<PathID, uint64_t>;
  std::vector<Node> Nodes = {{EmptyPath, 0}};
  DenseMap<Node, PathID> Children;
};

/// A function and a place in it: a line offset or a probe.
struct SourceFrame {
  StringRef Function;
  uint32_t Location = 0, Discriminator = 0;
};

/// Numbers frames, for use as labels.
class FrameTable {
public:
  uint64_t intern(const SourceFrame &Frame);
  const SourceFrame &operator[](uint64_t Label) const { return Frames[Label]; }

private:
  std::vector<SourceFrame> Frames;
  DenseMap<std::tuple<StringRef, uint32_t, uint32_t>, uint32_t> Labels;
};

/// Reduces each immediate repetition of up to \p MaxCycle labels to one copy,
/// short cycles first, and then keeps the last \p MaxLength labels.
void shortenPath(SmallVectorImpl<uint64_t> &Labels, size_t MaxCycle,
                 size_t MaxLength);

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_CALLPATHS_H
