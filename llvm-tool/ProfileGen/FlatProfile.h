//===- FlatProfile.h - Sample profiles without calling contexts -----------===//

#ifndef LLVM_PGO_PROFILEGEN_FLATPROFILE_H
#define LLVM_PGO_PROFILEGEN_FLATPROFILE_H

#include "ProfileGen/GenerationOptions.h"
#include "Samples/AddressCounts.h"
#include "Samples/ProfiledBinary.h"
#include "llvm/ProfileData/SampleProf.h"

namespace llvm::pgo {

/// Makes one profile a function, with what was inlined into it nested inside.
/// If \p Binary uses probes, they must have been decoded.
sampleprof::SampleProfileMap buildFlatProfile(ProfiledBinary &Binary,
                                              const AddressCounts &Counts,
                                              const GenerationOptions &Opts);

/// The place of \p Location in the profile of its scope.
inline sampleprof::LineLocation placeOf(const ProfiledBinary &Binary,
                                        const SourceLocation &Location) {
  return {Location.Scope->offsetOf(Location.Line),
          Binary.baseDiscriminator(Location.Discriminator)};
}

/// A line ran as often as its most frequent instruction, times the number of
/// copies that unrolling or vectorizing made of it.
void raiseLineCount(sampleprof::FunctionSamples &Profile,
                    const ProfiledBinary &Binary,
                    const SourceLocation &Location, uint64_t Count);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_FLATPROFILE_H
