//===- ProfileGenerator.h - From counts by address to one profile ---------===//

#ifndef LLVM_PGO_PROFILEGEN_PROFILEGENERATOR_H
#define LLVM_PGO_PROFILEGEN_PROFILEGENERATOR_H

#include "ProfileData/ProfileFiles.h"
#include "ProfileGen/GenerationOptions.h"
#include "Samples/AddressCounts.h"
#include "Samples/ProfiledBinary.h"
#include "Samples/SampleAccount.h"

namespace llvm::pgo {

/// Gives contexts the form that \p Binary's kind of profile needs: frames for
/// lines, shortened call addresses for probes. The result is normalized.
void resolveContexts(ProfiledBinary &Binary, AddressCounts &Counts,
                     const GenerationOptions &Opts);

/// Sums the counts of one or more binaries, which must outlive it. It sets the
/// static flags of FunctionSamples, so only one may exist at a time.
class ProfileGenerator {
public:
  explicit ProfileGenerator(const GenerationOptions &Opts);
  ~ProfileGenerator();

  /// How the counts of a binary's ranges divide.
  struct Coverage {
    uint64_t WithSource = 0, WithoutSource = 0;
  };

  /// Of functions that share a name but not a checksum, the first is kept.
  Expected<Coverage> add(ProfiledBinary &Binary, AddressCounts Counts);
  /// Starts from a finished profile of \p Binary instead.
  Error add(ProfiledBinary &Binary, SampleProfileFile &Profile);

  /// Pre-inlines, trims and nests. Returns the density of the result.
  double finish();
  bool empty() const;

  Error write(StringRef Path, SampleWriteOptions Format,
              const ProfiledBinaries *ListSymbolsOf = nullptr);

  /// Gives up its memory without freeing it. Nothing may be called after this.
  void bury();

private:
  struct State;

  Error adoptKind(ProfiledBinary &Binary, bool HasContexts);
  void addFlat(ProfiledBinary &Binary, const AddressCounts &Counts);
  void addContexts(ProfiledBinary &Binary, const AddressCounts &Counts);
  void finishFlat();
  void finishContexts();
  bool needsSizes() const;

  const GenerationOptions &Opts;
  std::unique_ptr<State> S;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_PROFILEGENERATOR_H
