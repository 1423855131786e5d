//===- ProbeEncoder.h - Writes a .pseudo_probe section --------------------===//

#ifndef LLVM_PGO_BINARY_PROBEENCODER_H
#define LLVM_PGO_BINARY_PROBEENCODER_H

#include "llvm/MC/MCPseudoProbe.h"

namespace llvm::pgo {

/// Encodes \p Probes at their present addresses, leaving out those at
/// DeletedProbe. The addresses do not depend on the symbol table.
std::string encodeProbes(const MCPseudoProbeDecoder &Probes,
                         bool KeepDiscriminators = true);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_PROBEENCODER_H
