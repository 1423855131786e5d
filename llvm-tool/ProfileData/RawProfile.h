//===- RawProfile.h - Summing raw profiles in place -----------------------===//
//
// LLVM's reader inflates, hashes and sorts every name of every raw profile, and
// copies every record. Profiles of one program share all that, so this reader
// adds counters straight from the file, and looks at the names only when it
// meets a function for the first time.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEDATA_RAWPROFILE_H
#define LLVM_PGO_PROFILEDATA_RAWPROFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Object/BuildID.h"
#include "llvm/ProfileData/InstrProf.h"
#include <optional>

namespace llvm::pgo {

class CounterSums;
struct WeightedFile;

/// What one process wrote: a profile for each of its instrumented modules.
class RawProfile {
public:
  /// Checks all of \p Bytes, which must be aligned and outlive the result.
  /// Gives nothing for a file that is damaged or is not the usual kind: 64
  /// bits, in this machine's byte order, with no vtables, time stamps or
  /// one-byte counters. Those are for LLVM's reader to take or to explain.
  static std::optional<RawProfile> parse(StringRef Bytes);

  InstrProfKind kind() const;
  /// What the variant bits of a raw version say.
  static InstrProfKind kindOf(uint64_t Version);
  bool hasFunctions() const;
  ArrayRef<object::BuildIDRef> buildIDs() const { return BuildIDs; }

  /// Returns false, having added nothing, if the names are damaged.
  bool addTo(CounterSums &Sums, const WeightedFile &From) const;

private:
  using Record = RawInstrProf::ProfileData<uint64_t>;

  struct Module {
    const RawInstrProf::Header *Header = nullptr;
    ArrayRef<Record> Records;
    ArrayRef<uint64_t> Counters;
    ArrayRef<uint8_t> Bitmap;
    StringRef Names;
    /// Starts with a ValueProfData for each record that has sites.
    StringRef Values;

    uint64_t counterOffset(const Record &R) const;
    uint64_t bitmapOffset(const Record &R) const;
  };

  class TargetNames;

  bool parseModule(StringRef &Bytes);

  SmallVector<Module, 2> Modules;
  SmallVector<object::BuildIDRef, 2> BuildIDs;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_RAWPROFILE_H
