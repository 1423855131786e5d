//===- ProbeEncoder.cpp - Writes a .pseudo_probe section ------------------===//
//
// The section is a forest of functions and what is inlined into them, written
// depth first:
//
//   function  [ULEB128 probe of the call, if inlined]  u64 GUID
//             ULEB128 probes  ULEB128 inlined callees
//   probe     ULEB128 index
//             u8 type (bits 0-3), attributes (4-6), is a delta (7)
//             u64 address, or SLEB128 delta from the last probe in the section
//             [ULEB128 discriminator, if the attributes say so]
//
// Once a decoder has seen an address, deltas run on from function to function.
//
//===----------------------------------------------------------------------===//

#include "Binary/ProbeEncoder.h"
#include "Binary/ProbePlacement.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;
using namespace llvm::pgo;

static void encodeProbe(const MCDecodedPseudoProbe &Probe,
                        std::optional<uint64_t> Previous, ProbeLabel Label,
                        raw_ostream &OS) {
  auto [Index, Discriminator] = Label;
  constexpr auto Flag = uint8_t(PseudoProbeAttributes::HasDiscriminator);
  uint8_t Attributes =
      (Probe.getAttributes() & ~Flag) | (Discriminator ? Flag : 0);
  encodeULEB128(Index, OS);
  OS << char(Probe.getType() | Attributes << 4 | Previous.has_value() << 7);
  if (Previous)
    encodeSLEB128(Probe.getAddress() - *Previous, OS);
  else
    support::endian::write(OS, Probe.getAddress(), endianness::little);
  if (Discriminator)
    encodeULEB128(Discriminator, OS);
}

std::string pgo::encodeProbes(const MCPseudoProbeDecoder &Probes,
                              function_ref<ProbeLabel(ProbeLabel)> Relabel) {
  auto IsKept = [](const MCDecodedPseudoProbe &Probe) {
    return Probe.getAddress() != DeletedProbe;
  };
  SmallString<0> Bytes;
  raw_svector_ostream OS(Bytes);
  std::optional<uint64_t> Previous;
  SmallVector<const MCDecodedPseudoProbeInlineTree *> Pending(
      make_pointer_range(reverse(Probes.getDummyInlineRoot().getChildren())));
  while (!Pending.empty()) {
    const MCDecodedPseudoProbeInlineTree &Node = *Pending.pop_back_val();
    if (Node.hasInlineSite())
      encodeULEB128(std::get<1>(Node.getInlineSite()), OS);
    support::endian::write(OS, Node.Guid, endianness::little);
    encodeULEB128(count_if(Node.getProbes(), IsKept), OS);
    encodeULEB128(Node.getChildren().size(), OS);
    for (const MCDecodedPseudoProbe &Probe : Node.getProbes()) {
      if (!IsKept(Probe))
        continue;
      ProbeLabel Label(Probe.getIndex(), Probe.getDiscriminator());
      encodeProbe(Probe, Previous, Relabel ? Relabel(Label) : Label, OS);
      Previous = Probe.getAddress();
    }
    append_range(Pending, make_pointer_range(reverse(Node.getChildren())));
  }
  return std::string(Bytes);
}
