//===- SampleAccount.h - What became of each sample -----------------------===//

#ifndef LLVM_PGO_SAMPLES_SAMPLEACCOUNT_H
#define LLVM_PGO_SAMPLES_SAMPLEACCOUNT_H

#include "llvm/Support/Error.h"
#include <array>
#include <map>
#include <set>

namespace llvm::pgo {

/// Why a sample is neither used nor in another file.
enum class SampleLoss {
  Dropped,
  Malformed,
  OtherEvent,
  OtherProcess,
  NoBranches,
  Unmapped,
  UnknownFile,
  UnreliableStack,
  NoInstruction,
  NoSource,
  Last = NoSource
};

/// The state of the code between two consecutive branches of a used sample.
enum class RangeState {
  Good,
  /// It is used, though it ends where no branch is, as after an interrupt.
  Interrupted,
  /// An end is in another file or a stub. That is no loss.
  Outside,
  NoInstruction,
  NotStraight,
  NoSource,
  Last = NoSource
};

template <typename EnumT> class Tally {
public:
  uint64_t &operator[](EnumT Kind) { return Counts[size_t(Kind)]; }
  uint64_t operator[](EnumT Kind) const { return Counts[size_t(Kind)]; }

  uint64_t total() const {
    uint64_t Sum = 0;
    for (uint64_t Count : Counts)
      Sum += Count;
    return Sum;
  }

  void add(const Tally &Other) {
    for (size_t I = 0; I < Counts.size(); ++I)
      Counts[I] += Other.Counts[I];
  }

private:
  std::array<uint64_t, size_t(EnumT::Last) + 1> Counts = {};
};

/// Each sample is counted once: as used, elsewhere or lost.
struct SampleAccount {
  /// Those with an address in one of the binaries.
  uint64_t Used = 0;
  /// The rest, by the path of the file that they were taken in.
  std::map<std::string, uint64_t> Elsewhere;
  Tally<SampleLoss> Lost;

  Tally<RangeState> Ranges;
  /// Stacks were cut at these link-time addresses, which follow no call.
  std::set<uint64_t> BadReturnAddresses;
  /// The paths of the binaries that have no counts.
  std::vector<std::string> Unsampled;

  /// The mean count of a line in the least-sampled of the hot functions, and
  /// what it should be.
  double Density = 0, WantedDensity = 0;

  uint64_t elsewhere() const;
  uint64_t total() const { return Used + elsewhere() + Lost.total(); }
  bool hasEnoughSamples() const { return Density >= WantedDensity; }

  /// A few lines for the user.
  void print(raw_ostream &OS) const;

  /// The error for \p Recording having no usable sample of \p Binary.
  Error explainEmptiness(StringRef Recording, StringRef Binary) const;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_SAMPLEACCOUNT_H
