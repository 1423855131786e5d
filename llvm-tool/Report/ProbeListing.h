//===- ProbeListing.h - Pseudo probes as text and JSON --------------------===//
//
// The text is laid out as by llvm-bolt --print-pseudo-probes.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_REPORT_PROBELISTING_H
#define LLVM_PGO_REPORT_PROBELISTING_H

#include "Binary/ProbePlacement.h"

namespace llvm {
class DWARFContext;
} // namespace llvm

namespace llvm::pgo {

class ProbeProfile;

struct ProbeListingOptions {
  /// List only this function: its own code, and its copies in others.
  std::string Function;
  /// Which of a placement's addresses to list.
  uint64_t ProbePlacement::*Layout = &ProbePlacement::Tightened;
  /// If set, decoded probes get their counts and source lines.
  const ProbeProfile *Profile = nullptr;
  DWARFContext *Lines = nullptr;
};

class ProbeListing {
public:
  ProbeListing(const PseudoProbes &Probes, const ProbeListingOptions &Opts,
               raw_ostream &OS)
      : Probes(Probes), Opts(Opts), OS(OS) {}

  void printDecoded() const;
  void printConverted(ArrayRef<ProbePlacement> Placements) const;
  /// Decodes and lists \p Section, from encodeProbes.
  void printEncoded(StringRef Section) const;
  void printJSON(ArrayRef<ProbePlacement> Placements) const;

private:
  bool isListed(const MCPseudoProbeFuncDesc &Function) const {
    return Opts.Function.empty() || Function.FuncName == Opts.Function;
  }
  void printByAddress(const MCPseudoProbeDecoder &Decoded, bool Annotate) const;
  void printMismatches() const;

  const PseudoProbes &Probes;
  const ProbeListingOptions &Opts;
  raw_ostream &OS;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_PROBELISTING_H
