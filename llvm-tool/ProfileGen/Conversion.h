//===- Conversion.h - From recordings to a profile for clang --------------===//
//
//   ConvertOptions Opts;
//   Opts.Binaries = {{"app"}, {"libcore.so"}};
//   Opts.Counting.Recordings = {"perf.data"};
//   Opts.Output = "app.prof";
//   Expected<SampleAccount> Account = convertSamples(Opts);
//
// The profile is by probe if the binaries have probes, and by context if the
// recordings have branches and stacks, unless the options say otherwise.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEGEN_CONVERSION_H
#define LLVM_PGO_PROFILEGEN_CONVERSION_H

#include "ProfileData/ProfileFiles.h"
#include "ProfileGen/GenerationOptions.h"
#include "Samples/SampleCounter.h"
#include "Samples/UnsymbolizedProfile.h"

namespace llvm::pgo {

struct ConvertOptions {
  std::vector<BinaryOptions> Binaries;
  CountOptions Counting;
  GenerationOptions Generation;

  std::string Output;
  SampleWriteOptions Format;
  /// Name every function, so that the compiler can tell cold ones from new
  /// ones.
  bool ListSymbols = false;

  /// Leave memory allocated, which saves time if the process is about to exit.
  bool DisableFree = false;

  /// The rest needs a single binary. These two take the place of recordings.
  std::vector<std::string> UnsymbolizedProfiles;
  std::string SampleProfile;
  /// The output of 'perf report -D', for the counts of virtual tables.
  std::string DataAccessDump;
  /// Write the counts by address, not a profile.
  bool SkipSymbolization = false;
  AddressBase Base = AddressBase::FirstCodeSegment;
};

/// Some binaries may have no samples. If none has any, that is an error, unless
/// mappings are being listed: then it is a warning, and nothing is written.
Expected<SampleAccount> convertSamples(const ConvertOptions &Opts);

/// The two stages around countSamples, for a caller that changes the counts.
Expected<ProfiledBinaries> openBinaries(ArrayRef<BinaryOptions> Binaries);
Expected<SampleAccount> writeProfile(const ProfiledBinaries &Binaries,
                                     SampleCounts Counts,
                                     const ConvertOptions &Opts);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_CONVERSION_H
