//===- VTableLoads.h - Which virtual tables were loaded from --------------===//

#ifndef LLVM_PGO_SAMPLES_VTABLELOADS_H
#define LLVM_PGO_SAMPLES_VTABLELOADS_H

#include "Samples/AddressCounts.h"
#include "Samples/ProfiledBinary.h"

namespace llvm::pgo {

/// Counts the loads from \p Binary's virtual tables in \p Dump, which is what
/// 'perf report -D' prints for a recording made with -d.
Expected<std::vector<VTableCount>>
countVTableLoads(const ProfiledBinary &Binary, StringRef Dump,
                 std::optional<int32_t> OnlyPid);

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_VTABLELOADS_H
