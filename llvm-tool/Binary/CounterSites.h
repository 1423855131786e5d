//===- CounterSites.h - Where a program bumps its counters ----------------===//

#ifndef LLVM_PGO_BINARY_COUNTERSITES_H
#define LLVM_PGO_BINARY_COUNTERSITES_H

#include "Binary/BinaryFile.h"

namespace llvm::pgo {

/// An instruction that adds one to a counter of -fprofile-generate.
struct CounterSite {
  uint64_t Address;
  /// The function that owns the counter, as profiles identify it.
  uint64_t KeyHash, CFGHash;
  uint32_t Counter;
};

/// In order of address. Empty unless \p File is instrumented, and for x86-64.
std::vector<CounterSite> findCounterSites(const BinaryFile &File);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_COUNTERSITES_H
