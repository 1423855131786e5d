//===- ProbeEncoder.h - Writes a .pseudo_probe section --------------------===//

#ifndef LLVM_PGO_BINARY_PROBEENCODER_H
#define LLVM_PGO_BINARY_PROBEENCODER_H

#include "llvm/MC/MCPseudoProbe.h"

namespace llvm::pgo {

/// A probe's index and discriminator.
using ProbeLabel = std::pair<uint32_t, uint32_t>;

/// Encodes \p Probes at their present addresses, leaving out those at
/// DeletedProbe. The addresses do not depend on the symbol table.
std::string
encodeProbes(const MCPseudoProbeDecoder &Probes,
             function_ref<ProbeLabel(ProbeLabel)> Relabel = nullptr);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_PROBEENCODER_H
