//===- PseudoProbes.cpp - The pseudo probes of a binary -------------------===//

#include "Binary/PseudoProbes.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace llvm::pgo;

bool PseudoProbes::presentIn(const BinaryFile &File) {
  return File.findSection(".pseudo_probe") &&
         File.findSection(".pseudo_probe_desc");
}

Expected<std::unique_ptr<PseudoProbes>>
PseudoProbes::decode(const BinaryFile &File, const SymbolTable &Symbols) {
  return decode(File, Uint64Set(), Symbols.code());
}

Expected<std::unique_ptr<PseudoProbes>>
PseudoProbes::decode(const BinaryFile &File, const Selection &Wanted) {
  // No function has GUID 0, which keeps an empty selection from meaning all.
  Uint64Set Functions = Wanted.Functions;
  Functions.insert(0);
  return decode(File, Functions, Wanted.Symbols);
}

Expected<std::unique_ptr<PseudoProbes>>
PseudoProbes::decode(const BinaryFile &File, const Uint64Set &Functions,
                     ArrayRef<Symbol> Symbols) {
  if (!presentIn(File))
    return makeFileError(File.path(), "it has no pseudo probes",
                         "compile with -fpseudo-probe-for-profiling, and do "
                         "not strip the file");
  Uint64Map Starts;
  for (const Symbol &S : Symbols)
    Starts[MD5Hash(S.name())] = S.Address;

  StringRef Descriptors = *File.findSection(".pseudo_probe_desc");
  StringRef Records = *File.findSection(".pseudo_probe");
  auto Probes = std::make_unique<PseudoProbes>();
  if (!Probes->buildGUID2FuncDescMap(Descriptors.bytes_begin(),
                                     Descriptors.size(), /*IsMMapped=*/true) ||
      !Probes->buildAddress2ProbeMap(Records.bytes_begin(), Records.size(),
                                     Functions, Starts) ||
      !Probes->isConsistent())
    return makeFileError(File.path(), "its pseudo probes are damaged",
                         "link it again");
  return Probes;
}

bool PseudoProbes::isConsistent() const {
  const GUIDProbeFunctionMap &Descriptors = getGUID2FuncDescMap();
  auto IsKnown = [](const MCDecodedPseudoProbe &Probe) {
    return Probe.isBlock() || Probe.isCall();
  };
  return all_of(getInlineTreeVec(), [&](const auto &Node) {
    // find() reads past the end for a GUID above the last.
    return !Node.isRoot() && !Descriptors.empty() &&
           Node.Guid <= Descriptors.back().FuncGUID &&
           Descriptors.find(Node.Guid) != Descriptors.end() &&
           all_of(Node.getProbes(), IsKnown);
  });
}
