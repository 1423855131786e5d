//===- PseudoProbes.h - The pseudo probes of a binary ---------------------===//

#ifndef LLVM_PGO_BINARY_PSEUDOPROBES_H
#define LLVM_PGO_BINARY_PSEUDOPROBES_H

#include "Binary/SymbolTable.h"
#include "llvm/MC/MCPseudoProbe.h"

namespace llvm::pgo {

/// LLVM's decoder, filled from a binary or its debug file, and checked: every
/// probe has a known type, and every function a descriptor.
class PseudoProbes : public MCPseudoProbeDecoder {
public:
  /// The functions to decode.
  struct Selection {
    /// The GUIDs of their names.
    Uint64Set Functions;
    /// Probe addresses count from the symbols of a function's parts.
    std::vector<Symbol> Symbols;
  };

  static bool presentIn(const BinaryFile &File);

  /// Decodes all the probes.
  static Expected<std::unique_ptr<PseudoProbes>>
  decode(const BinaryFile &File, const SymbolTable &Symbols);

  static Expected<std::unique_ptr<PseudoProbes>>
  decode(const BinaryFile &File, const Selection &Wanted);

  /// The function that \p Node is a copy of.
  const MCPseudoProbeFuncDesc &
  describe(const MCDecodedPseudoProbeInlineTree &Node) const {
    return *getFuncDescForGUID(Node.Guid);
  }

  /// What \p Node is inlined into, or null.
  static const MCDecodedPseudoProbeInlineTree *
  callerOf(const MCDecodedPseudoProbeInlineTree &Node) {
    return Node.hasInlineSite()
               ? static_cast<MCDecodedPseudoProbeInlineTree *>(Node.Parent)
               : nullptr;
  }

  /// After decoding a selection: the names that different functions share, as
  /// static ones do under -fno-unique-internal-linkage-names. Nothing says
  /// which checksum is whose.
  ArrayRef<StringRef> ambiguousNames() const { return AmbiguousNames; }

private:
  /// An empty \p Functions means all.
  static Expected<std::unique_ptr<PseudoProbes>>
  decode(const BinaryFile &File, const Uint64Set &Functions,
         ArrayRef<Symbol> Symbols);
  bool isConsistent() const;
  void separateNamesakes(ArrayRef<Symbol> Symbols);

  std::vector<StringRef> AmbiguousNames;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_PSEUDOPROBES_H
