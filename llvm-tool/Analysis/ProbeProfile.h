//===- ProbeProfile.h - A sample profile laid over a binary's probes ------===//

#ifndef LLVM_PGO_ANALYSIS_PROBEPROFILE_H
#define LLVM_PGO_ANALYSIS_PROBEPROFILE_H

#include "Binary/PseudoProbes.h"
#include <map>

namespace llvm::sampleprof {
class FunctionSamples;
class SampleContext;
} // namespace llvm::sampleprof

namespace llvm::pgo {

/// The profile need not come from this binary, so its calling contexts are
/// followed as execution would: into the inlined copy of a callee where the
/// binary has one at that call, and otherwise into the callee itself.
class ProbeProfile {
public:
  static Expected<ProbeProfile> read(StringRef Path,
                                     const PseudoProbes &Probes);

  /// What the profile says of a function whose checksum has changed.
  struct Mismatch {
    uint64_t Checksum = 0;
    uint64_t Samples = 0;
  };

  /// By GUID.
  const std::map<uint64_t, Mismatch> &mismatches() const { return Mismatches; }

  /// The count of \p Probe and any duplicates of it together, if it has one.
  std::optional<uint64_t> countOf(const MCDecodedPseudoProbe &Probe) const;

private:
  /// Numbers the copies of functions. The parts of a split function are one.
  using CopyID = uint32_t;
  static constexpr CopyID NoCopy = 0;

  explicit ProbeProfile(const PseudoProbes &Probes);

  CopyID copyOf(const MCDecodedPseudoProbeInlineTree &Node) const {
    return CopyOfNode[&Node - Probes->getInlineTreeVec().data()];
  }
  CopyID enter(CopyID Caller, uint32_t Call, uint64_t Callee) const;
  CopyID follow(const sampleprof::SampleContext &Context) const;
  void add(const sampleprof::FunctionSamples &Samples, CopyID Copy);

  const PseudoProbes *Probes;
  /// By caller, the probe of the call, and GUID.
  DenseMap<std::tuple<CopyID, uint32_t, uint64_t>, CopyID> Copies;
  std::vector<CopyID> CopyOfNode;
  /// By copy, index and discriminator.
  DenseMap<std::tuple<CopyID, uint32_t, uint32_t>, uint64_t> Counts;
  std::map<uint64_t, Mismatch> Mismatches;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_PROBEPROFILE_H
