//===- ContextTree.h - A profile for each calling context -----------------===//

#ifndef LLVM_PGO_PROFILEGEN_CONTEXTTREE_H
#define LLVM_PGO_PROFILEGEN_CONTEXTTREE_H

#include "ProfileGen/GenerationOptions.h"
#include "Samples/AddressCounts.h"
#include "Samples/ProfiledBinary.h"
#include "llvm/Transforms/IPO/SampleContextTracker.h"
#include <deque>
#include <set>

namespace llvm::pgo {

/// LLVM's trie of contexts, and the profiles that its nodes point to.
class ContextTree {
public:
  ContextTree() = default;
  ContextTree(const ContextTree &) = delete;

  SampleContextTracker &tracker() { return Tracker; }
  ContextTrieNode &root() { return Tracker.getRootContext(); }
  bool isRoot(const ContextTrieNode *Node) { return Node == &root(); }

  /// Creates the profile if need be.
  sampleprof::FunctionSamples &profileOf(ContextTrieNode &Node);

  /// Adds the counts of \p Other, except those of functions that this tree has
  /// with another checksum, which it returns.
  std::set<sampleprof::FunctionId> merge(ContextTree &Other);

  /// Moves the profiles out, keyed by contexts that last as long as the tree.
  sampleprof::SampleProfileMap takeProfiles();

private:
  void merge(ContextTrieNode &Into, ContextTrieNode &From,
             const std::set<sampleprof::FunctionId> &LeftOut);
  void take(ContextTrieNode &Node,
            sampleprof::SampleContextFrameVector &Callers,
            sampleprof::SampleProfileMap &Result);

  SampleContextTracker Tracker;
  std::deque<sampleprof::FunctionSamples> Profiles;
  std::deque<sampleprof::SampleContextFrameVector> Contexts;
};

/// Finds the node for a path of frames. LLVM would hash every name on the way.
class ContextFinder {
public:
  ContextFinder(ContextTree &Tree, const PathTrie &Paths,
                const FrameTable &Frames)
      : Paths(Paths), Frames(Frames), Nodes{&Tree.root()} {}

  ContextTrieNode &operator[](PathID Path);

private:
  const PathTrie &Paths;
  const FrameTable &Frames;
  std::vector<ContextTrieNode *> Nodes;
};

/// Turns contexts of call addresses into contexts of source frames, cutting
/// ranges where inlined functions begin and end.
AddressCounts symbolizeContexts(ProfiledBinary &Binary,
                                const AddressCounts &Counts,
                                const GenerationOptions &Opts);

/// Fills an empty tree from counts by source frames.
void buildLineContexts(ProfiledBinary &Binary, const AddressCounts &Counts,
                       const GenerationOptions &Opts, ContextTree &Tree);

/// Shortens contexts of call addresses as \p Opts says, and normalizes.
void shortenCallContexts(AddressCounts &Counts, const GenerationOptions &Opts);

/// Fills an empty tree from counts by call addresses, and decoded probes.
void buildProbeContexts(ProfiledBinary &Binary, const AddressCounts &Counts,
                        const GenerationOptions &Opts, ContextTree &Tree);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_CONTEXTTREE_H
