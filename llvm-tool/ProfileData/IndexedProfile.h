//===- IndexedProfile.h - Writing the indexed form of counters ------------===//

#ifndef LLVM_PGO_PROFILEDATA_INDEXEDPROFILE_H
#define LLVM_PGO_PROFILEDATA_INDEXEDPROFILE_H

#include "llvm/ProfileData/InstrProf.h"

namespace llvm {
class InstrProfWriter;
} // namespace llvm

namespace llvm::pgo {

struct IndexedRecord : NamedInstrProfRecord {
  /// The MD5 of the name.
  uint64_t NameRef;
};

/// The file that \p Rest, which has no records, would write if it had
/// \p Records. They are sorted by name, and their values by count.
Expected<SmallString<0>> encodeIndexedProfile(ArrayRef<IndexedRecord> Records,
                                              InstrProfWriter &Rest);

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_INDEXEDPROFILE_H
