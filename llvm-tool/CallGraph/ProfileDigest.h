//===- ProfileDigest.h - A compiler's profile, by function ----------------===//
//
// What people want to know from an instrumented or a sample profile, in one
// form. Contexts and inlined copies are folded into their function.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_CALLGRAPH_PROFILEDIGEST_H
#define LLVM_PGO_CALLGRAPH_PROFILEDIGEST_H

#include "CallGraph/CallGraph.h"
#include "llvm/Support/Error.h"
#include <map>

namespace llvm::pgo {

struct ProfileDigest {
  enum class Kind { Counters, LineSamples, ProbeSamples };

  /// An indirect call, or a memory operation of variable size.
  struct ValueSite {
    /// How often each size, or function by its index, was seen; most first. A
    /// function that is not in the profile is CallGraph::Outside.
    std::vector<std::pair<uint64_t, uint64_t>> Values;
  };

  struct Function {
    /// The source file that a static function's counters are keyed by.
    std::string Unit;
    /// With the MD5 of the key, what identifies its counters.
    uint64_t KeyHash = 0, CFGHash = 0;
    /// By counter, by line offset or by probe.
    std::vector<std::pair<uint32_t, uint64_t>> Counts;
    std::vector<ValueSite> IndirectCalls, MemoryOperations;

    /// The rest is what locateInSource adds.
    std::string File;
    unsigned Line = 0;
    /// Bare line tables only give a line near the function's start.
    bool LineIsExact = false;
    std::map<unsigned, uint64_t> LineCounts;
    /// It was inlined before it got its counters, which so miss those runs.
    bool HasUncountedCopies = false;
    /// Its code has changed or is gone, so the compiler ignores its counts.
    bool IsStale = false;
  };

  Kind Source = Kind::Counters;
  bool CheckedStale = false;
  /// Has the functions' names and costs, and the calls that are known.
  CallGraph Graph;
  /// In the order of the graph's.
  std::vector<Function> Functions;

  /// The indices of at most \p Limit functions that ran, the hottest first.
  std::vector<uint32_t> hottest(size_t Limit) const;
};

/// Whether \p Contents starts like a profile of that kind, in any format.
bool isInstrProfile(StringRef Contents);
bool isSampleProfile(StringRef Contents);

/// Reads a profile of either kind.
Expected<ProfileDigest> digestProfile(StringRef Path);
/// The sum of the profiles.
Expected<ProfileDigest> digestSampleProfiles(ArrayRef<std::string> Paths);

} // namespace llvm::pgo

#endif // LLVM_PGO_CALLGRAPH_PROFILEDIGEST_H
