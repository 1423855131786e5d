//===- ProbePlacement.h - Converting the addresses of probes --------------===//
//
// A block probe moves to the start of its basic block, and a call probe to its
// call. BOLT does that as it writes the code again, so the addresses that it
// prints are those of tighter code: with no padding, no jump to the next
// instruction, and each jump as short as it can be. Both layouts are given.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BINARY_PROBEPLACEMENT_H
#define LLVM_PGO_BINARY_PROBEPLACEMENT_H

#include "Binary/PseudoProbes.h"

namespace llvm::pgo {

/// The address of a probe that marks no code.
constexpr uint64_t DeletedProbe = INT64_MAX;

struct ProbePlacement {
  /// Null if no function holds the probe.
  const Symbol *Function = nullptr;
  /// In the code as it is.
  uint64_t InFile = DeletedProbe;
  /// In the tighter code, where each function starts at its old address.
  uint64_t Tightened = DeletedProbe;
};

/// A placement for each of Probes.getAddress2ProbesMap().
std::vector<ProbePlacement> placeProbes(const BinaryFile &File,
                                        const SymbolTable &Symbols,
                                        const PseudoProbes &Probes);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_PROBEPLACEMENT_H
