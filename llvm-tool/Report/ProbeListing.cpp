//===- ProbeListing.cpp - Pseudo probes as text and JSON ------------------===//

#include "Report/ProbeListing.h"
#include "Analysis/ProbeProfile.h"
#include "Support/UTF8.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/ProfileData/SampleProf.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace llvm::pgo;

using Node = MCDecodedPseudoProbeInlineTree;

namespace {
/// Names probes. LLVM's own printer searches for each name and builds each
/// context as a string, which takes most of BOLT's time.
class ProbeNamer {
public:
  ProbeNamer(const PseudoProbes &Names, const MCPseudoProbeDecoder &Decoded,
             StringRef Wanted);

  StringRef name(const Node &N) const { return Facts[&N - First].Name; }
  bool isListed(const MCDecodedPseudoProbe &Probe) const {
    return Facts[Probe.getInlineTreeNode() - First].Listed;
  }
  /// Calls \p Visit with each caller and its call, outermost first.
  template <typename Fn>
  void forEachCaller(const MCDecodedPseudoProbe &Probe, Fn Visit) const {
    SmallVector<const Node *, 32> Inlined;
    for (const Node *N = Probe.getInlineTreeNode(); N->hasInlineSite();
         N = PseudoProbes::callerOf(*N))
      Inlined.push_back(N);
    for (const Node *N : reverse(Inlined))
      Visit(name(*PseudoProbes::callerOf(*N)), std::get<1>(N->getInlineSite()));
  }
  void print(const MCDecodedPseudoProbe &Probe, raw_ostream &OS) const;

private:
  struct NodeFacts {
    StringRef Name;
    bool Listed;
  };

  const Node *First;
  std::vector<NodeFacts> Facts;
};
} // namespace

ProbeNamer::ProbeNamer(const PseudoProbes &Names,
                       const MCPseudoProbeDecoder &Decoded, StringRef Wanted)
    : First(Decoded.getInlineTreeVec().data()) {
  // The decoder stores callers before their callees.
  for (const Node &N : Decoded.getInlineTreeVec()) {
    StringRef Name = Names.describe(N).FuncName;
    const Node *Caller = PseudoProbes::callerOf(N);
    Facts.push_back({Name, Wanted.empty() || Name == Wanted ||
                               (Caller && Facts[Caller - First].Listed)});
  }
}

static StringRef typeOf(const MCDecodedPseudoProbe &Probe) {
  if (Probe.isBlock())
    return "Block";
  return Probe.isDirectCall() ? "DirectCall" : "IndirectCall";
}

void ProbeNamer::print(const MCDecodedPseudoProbe &Probe,
                       raw_ostream &OS) const {
  OS << "FUNC: " << name(*Probe.getInlineTreeNode())
     << " Index: " << Probe.getIndex() << "  ";
  if (Probe.getDiscriminator())
    OS << "Discriminator: " << Probe.getDiscriminator() << "  ";
  OS << "Type: " << typeOf(Probe) << "  ";
  if (Probe.getInlineTreeNode()->hasInlineSite())
    OS << "Inlined:";
  forEachCaller(Probe, [&](StringRef Caller, uint32_t Call) {
    OS << " @ " << Caller << ':' << Call;
  });
}

/// The line in \p Function at the address of \p Probe. The instruction there
/// may be from a callee, or from no part of \p Function at all.
static std::optional<DILineInfo> findLine(DWARFContext &Lines,
                                          const MCDecodedPseudoProbe &Probe,
                                          StringRef Function) {
  DIInliningInfo Frames = Lines.getInliningInfoForAddress(
      {Probe.getAddress(), object::SectionedAddress::UndefSection},
      {DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
       DINameKind::LinkageName});
  for (uint32_t I = 0; I < Frames.getNumberOfFrames(); ++I)
    if (const DILineInfo &Frame = Frames.getFrame(I);
        Frame.Line && sampleprof::FunctionSamples::getCanonicalFnName(
                          Frame.FunctionName) == Function)
      return Frame;
  return std::nullopt;
}

void ProbeListing::printByAddress(const MCPseudoProbeDecoder &Decoded,
                                  bool Annotate) const {
  ProbeNamer Namer(Probes, Decoded, Opts.Function);
  std::optional<uint64_t> Address;
  for (const MCDecodedPseudoProbe &Probe : Decoded.getAddress2ProbesMap()) {
    if (!Namer.isListed(Probe))
      continue;
    if (std::exchange(Address, Probe.getAddress()) != Probe.getAddress())
      OS << "Address:\t" << *Address << '\n';
    OS << " [Probe]:\t";
    Namer.print(Probe, OS);
    if (Annotate) {
      if (Probe.getInlineTreeNode()->hasInlineSite())
        OS << "  ";
      std::optional<uint64_t> Count = Opts.Profile->countOf(Probe);
      OS << "Count: " << (Count ? Twine(*Count) : Twine('-'));
      if (auto Line = findLine(*Opts.Lines, Probe,
                               Namer.name(*Probe.getInlineTreeNode())))
        OS << "  Line: " << Line->FileName << ':' << Line->Line;
    }
    OS << '\n';
  }
}

void ProbeListing::printMismatches() const {
  OS << "Functions whose checksums no longer match: "
     << Opts.Profile->mismatches().size() << '\n';
  for (auto [GUID, Old] : Opts.Profile->mismatches())
    if (const auto &Function = *Probes.getFuncDescForGUID(GUID);
        isListed(Function))
      OS << " " << Function.FuncName << "  Hash: " << Function.FuncHash
         << "  In profile: " << Old.Checksum << "  Samples: " << Old.Samples
         << '\n';
}

void ProbeListing::printDecoded() const {
  OS << "Report of decoding input pseudo probe binaries \nPseudo Probe Desc:\n";
  for (const MCPseudoProbeFuncDesc &Function : Probes.getGUID2FuncDescMap())
    if (isListed(Function))
      OS << "GUID: " << Function.FuncGUID << " Name: " << Function.FuncName
         << "\nHash: " << Function.FuncHash << '\n';
  printByAddress(Probes, /*Annotate=*/Opts.Profile);
  if (Opts.Profile)
    printMismatches();
}

void ProbeListing::printConverted(ArrayRef<ProbePlacement> Placements) const {
  ProbeNamer Namer(Probes, Probes, Opts.Function);
  OS << "Pseudo Probe Address Conversion results:\n";
  for (auto [Entry, Placement] :
       zip_equal(Probes.getAddress2ProbesMap(), Placements)) {
    const MCDecodedPseudoProbe &Probe = Entry;
    if (!Namer.isListed(Probe))
      continue;
    uint64_t Address = Placement.*Opts.Layout;
    if (Address == DeletedProbe)
      OS << "Deleted Probe: ";
    else
      OS << "Address: " << format_hex(Address, 8) << ' ';
    Namer.print(Probe, OS);
    OS << '\n';
    if (Address != DeletedProbe && Probe.isBlock())
      OS << format_hex(Address, 8) << " Probe is in "
         << Placement.Function->name() << '+'
         << format_hex(Address - Placement.Function->Address, 0) << '\n';
  }
  OS << "=======================================\n";
}

void ProbeListing::printEncoded(StringRef Section) const {
  MCPseudoProbeDecoder Decoded;
  if (!Decoded.buildAddress2ProbeMap(Section.bytes_begin(), Section.size(),
                                     PseudoProbes::Uint64Set(),
                                     PseudoProbes::Uint64Map()))
    reportFatalInternalError("cannot decode the probes that were just encoded");
  printByAddress(Decoded, /*Annotate=*/false);
}

void ProbeListing::printJSON(ArrayRef<ProbePlacement> Placements) const {
  ProbeNamer Namer(Probes, Probes, Opts.Function);
  json::OStream J(OS);
  // Hashes are strings, since many readers round numbers to 53 bits.
  auto PrintFunction = [&](const MCPseudoProbeFuncDesc &Function) {
    J.attribute("name", asUTF8(Function.FuncName));
    J.attribute("guid", utostr(Function.FuncGUID));
    J.attribute("hash", utostr(Function.FuncHash));
    if (!Opts.Profile)
      return;
    auto Old = Opts.Profile->mismatches().find(Function.FuncGUID);
    if (Old != Opts.Profile->mismatches().end())
      J.attributeObject("mismatch", [&] {
        J.attribute("hash", utostr(Old->second.Checksum));
        J.attribute("samples", Old->second.Samples);
      });
  };
  auto PrintProbe = [&](const MCDecodedPseudoProbe &Probe, uint64_t Converted) {
    StringRef Function = Namer.name(*Probe.getInlineTreeNode());
    J.attribute("address", Probe.getAddress());
    J.attribute("converted", Converted == DeletedProbe
                                 ? json::Value(nullptr)
                                 : json::Value(Converted));
    J.attribute("function", asUTF8(Function));
    J.attribute("index", Probe.getIndex());
    J.attribute("discriminator", Probe.getDiscriminator());
    J.attribute("type", typeOf(Probe));
    J.attributeArray("inlined", [&] {
      Namer.forEachCaller(Probe, [&](StringRef Caller, uint32_t Call) {
        J.value(json::Object{{"function", asUTF8(Caller)}, {"index", Call}});
      });
    });
    if (!Opts.Profile)
      return;
    J.attribute("count", Opts.Profile->countOf(Probe));
    if (auto Line = findLine(*Opts.Lines, Probe, Function)) {
      J.attribute("file", asUTF8(Line->FileName));
      J.attribute("line", Line->Line);
    }
  };

  J.object([&] {
    J.attributeArray("functions", [&] {
      for (const MCPseudoProbeFuncDesc &Function : Probes.getGUID2FuncDescMap())
        if (isListed(Function))
          J.object([&] { PrintFunction(Function); });
    });
    J.attributeArray("probes", [&] {
      const AddressProbesMap &Sorted = Probes.getAddress2ProbesMap();
      for (size_t I = 0; I < Sorted.size(); ++I)
        if (Namer.isListed(Sorted[I]))
          J.object([&] { PrintProbe(Sorted[I], Placements[I].*Opts.Layout); });
    });
  });
  OS << '\n';
}
