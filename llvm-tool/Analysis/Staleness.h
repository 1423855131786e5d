//===- Staleness.h - How much of a profile no longer fits -----------------===//
//
// Only the compiler knows today's source, so it is asked to say what it sees
// while it builds the optimized program; no second build is needed.
//
//   counters  It prints the name and checksum of every function.
//   probes    It leaves them in the .pseudo_probe_desc section.
//   lines     There are no checksums. It prints how many samples belong to
//             calls that are no longer where the profile has them.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_ANALYSIS_STALENESS_H
#define LLVM_PGO_ANALYSIS_STALENESS_H

#include "CallGraph/ProfileDigest.h"
#include "llvm/ADT/DenseSet.h"

namespace llvm::pgo {

class Staleness {
public:
  /// Whether the compiler printed \p Line for us rather than for the user.
  static bool isTraceLine(StringRef Line);

  /// Adds a function of today's source, by the MD5 of its key.
  void addFunction(uint64_t KeyHash, uint64_t CFGHash) {
    Current.insert({KeyHash, CFGHash});
  }
  /// \p Unit is the name of the file in the keys of its static functions.
  void addTraceLine(StringRef Line, StringRef Unit);
  /// Adds a function whose checksum is not known, and is taken to match.
  void addUncompared(StringRef Symbol, StringRef Unit);
  /// Adds the probe descriptors of an ELF file or object, if it has any.
  void addProbeDescriptors(StringRef Path);

  bool hasFunctions() const { return !Current.empty(); }

  /// Sets IsStale of the functions in \p Profile that have changed or are gone,
  /// and returns the percentage of its counts that no longer match.
  double markStale(ProfileDigest &Profile) const;
  /// The same by the checksums of \p Then, and not by the profile's own. A
  /// function that is not known there is taken to match.
  double markChangedSince(const Staleness &Then, ProfileDigest &Profile) const;

private:
  DenseSet<std::pair<uint64_t, uint64_t>> Current;
  DenseSet<uint64_t> Uncompared;
  uint64_t MovedSamples = 0;
  uint64_t SeenSamples = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_STALENESS_H
