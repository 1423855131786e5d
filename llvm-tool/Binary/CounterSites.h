//===- CounterSites.h - Where a program bumps its counters ----------------===//

#ifndef LLVM_PGO_BINARY_COUNTERSITES_H
#define LLVM_PGO_BINARY_COUNTERSITES_H

#include "Binary/BinaryFile.h"

namespace llvm::pgo {

/// The counters of one function, which profiles identify by the two hashes.
struct CounterArray {
  uint64_t Address, Size, KeyHash, CFGHash;
};

/// In order of address. Empty unless \p File is instrumented.
std::vector<CounterArray> readCounterArrays(const BinaryFile &File);

/// An instruction that adds one to a counter of -fprofile-generate.
struct CounterSite {
  uint64_t Address;
  const CounterArray *Array;
  uint32_t Counter;
};

/// In order of address. Empty unless \p File is for x86-64.
std::vector<CounterSite> findCounterSites(const BinaryFile &File,
                                          ArrayRef<CounterArray> Arrays);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_COUNTERSITES_H
