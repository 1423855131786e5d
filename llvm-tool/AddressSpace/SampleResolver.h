//===- SampleResolver.h - From run-time addresses to binaries -------------===//
//
//   AddressSpaces Spaces(*Input, Binaries);
//   SampleResolver Resolver(Spaces);             // one for each thread
//   Input->forEachSample(1, [&](unsigned, const Sample &S) {
//     Resolver.enter(S);
//     if (CodeID Code = Resolver.resolve(S.IP))
//       count(Binaries.binaryOf(Code), Binaries.addressOf(Code));
//   });
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_ADDRESSSPACE_SAMPLERESOLVER_H
#define LLVM_PGO_ADDRESSSPACE_SAMPLERESOLVER_H

#include "AddressSpace/BinarySet.h"
#include "AddressSpace/LoadBias.h"
#include "AddressSpace/MappingHistory.h"

namespace llvm::pgo {

/// Where each binary of a set was, in each process of one recording.
class AddressSpaces {
public:
  /// Takes the events of \p Input. With \p OnlyPid, samples that name no
  /// process are taken to be of that one.
  AddressSpaces(Recording &Input, const BinarySet &Binaries,
                std::optional<int32_t> OnlyPid = std::nullopt);

  /// In order of time.
  ArrayRef<ProcessEvent> events() const { return Events; }
  BinarySet::Match identify(const ProcessEvent &Mapping) const {
    return placementOf(Mapping).Match;
  }

  /// Text may have no mappings, or only those of a file since renamed. It is
  /// then read as if this binary had been at its link-time address.
  std::optional<unsigned> assumedBinary() const { return Assumed; }

  /// Whether the recording has events, but none of OnlyPid.
  bool lacksChosenPid() const { return LacksChosenPid; }

private:
  friend class SampleResolver;

  struct Placement {
    BinarySet::Match Match;
    /// Set if the mapping holds code of that binary.
    std::optional<LoadBias> Bias;
  };

  const Placement &placementOf(const ProcessEvent &Mapping) const {
    return Placements[&Mapping - Events.data()];
  }
  void placeFiles();
  void placeHugePages();
  bool holdsMovedCode(const ProcessEvent &Mapping, const Placement &File) const;
  void assumeBinary();

  const BinarySet &Binaries;
  std::optional<int32_t> OnlyPid;
  bool LacksChosenPid = false;
  std::vector<ProcessEvent> Events;
  /// One for each event.
  std::vector<Placement> Placements;
  std::optional<MappingHistory> History;
  std::optional<unsigned> Assumed;
};

/// Resolves the addresses of one sample after another. Consecutive addresses
/// are mostly in the same few regions, which it remembers.
class SampleResolver {
public:
  explicit SampleResolver(const AddressSpaces &Spaces) : Spaces(Spaces) {}

  /// Turns to the process and the time of \p S.
  void enter(const Sample &S);

  CodeID resolve(uint64_t Address) {
    const CachedRegion &R = find(Address);
    return (CodeID(Address) + R.Delta) & R.Mask;
  }

  /// Null if nothing is known to be there.
  const ProcessEvent *mappingAt(uint64_t Address) {
    return find(Address).Mapping;
  }

private:
  struct CachedRegion {
    uint64_t First = 0, Size = 0;
    /// Outside the binaries, the mask is 0.
    CodeID Delta = 0, Mask = 0;
    const ProcessEvent *Mapping = nullptr;
  };

  const CachedRegion &find(uint64_t Address) {
    if (LLVM_LIKELY(Address - Own.First < Own.Size))
      return Own;
    return findSlowly(Address);
  }
  const CachedRegion &findSlowly(uint64_t Address);
  CachedRegion lookUp(uint64_t Address) const;

  const AddressSpaces &Spaces;
  MappingHistory::View Space;
  /// The last region that was in one of the binaries.
  CachedRegion Own;
  std::array<CachedRegion, 8> Recent;
  unsigned NumLookedUp = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_ADDRESSSPACE_SAMPLERESOLVER_H
