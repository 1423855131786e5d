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
  auto Probes = decode(File, Functions, Wanted.Symbols);
  if (Probes)
    (*Probes)->separateNamesakes(Wanted.Symbols);
  return Probes;
}

static void moveProbes(const MCDecodedPseudoProbeInlineTree &Node,
                       function_ref<uint64_t(uint64_t)> Move) {
  for (MCDecodedPseudoProbe &Probe : Node.getProbes())
    Probe.setAddress(Move(Probe.getAddress()));
  for (const MCDecodedPseudoProbeInlineTree &Inlined : Node.getChildren())
    moveProbes(Inlined, Move);
}

/// LLVM puts the probes of all functions of one name at the last one's address.
/// Linkers keep the trees in the order of their code, which tells them apart.
void PseudoProbes::separateNamesakes(ArrayRef<Symbol> Symbols) {
  DenseMap<uint64_t, SmallVector<const Symbol *, 1>> Copies;
  for (const Symbol &S : Symbols)
    Copies[MD5Hash(S.name())].push_back(&S);
  DenseMap<uint64_t, SmallVector<const MCDecodedPseudoProbeInlineTree *, 1>>
      Trees;
  for (const auto &Tree : getDummyInlineRoot().getChildren())
    Trees[Tree.Guid].push_back(&Tree);

  bool Moved = false;
  for (ArrayRef<MCPseudoProbeFuncDesc> Left = getGUID2FuncDescMap();
       !Left.empty();) {
    uint64_t GUID = Left[0].FuncGUID, Checksum = Left[0].FuncHash;
    auto Descriptors =
        Left.take_while([&](auto &D) { return D.FuncGUID == GUID; });
    Left = Left.drop_front(Descriptors.size());
    bool Differ =
        any_of(Descriptors, [&](auto &D) { return D.FuncHash != Checksum; });

    if (auto Code = Copies.lookup(GUID); Code.size() > 1) {
      auto Own = Trees.lookup(GUID);
      bool Paired = Own.size() == Code.size();
      uint64_t Assumed = Code.back()->Address;
      for (size_t I = 0; I < Own.size(); ++I)
        moveProbes(*Own[I], [&](uint64_t Address) {
          // Below it are only the absolute addresses that BOLT writes.
          if (Address < Assumed)
            return Address;
          return Paired ? Address - Assumed + Code[I]->Address : 0;
        });
      Moved = true;
      // With -ffunction-sections the linker keeps one descriptor of a name.
      Differ |= !Paired ||
                (Descriptors.size() < Code.size() && any_of(Code, [&](auto *S) {
                   return S->Size != Code[0]->Size;
                 }));
    }
    if (Differ)
      AmbiguousNames.push_back(Descriptors[0].FuncName);
  }
  if (Moved)
    sort(getAddress2ProbesMap(),
         [](const MCDecodedPseudoProbe &A, const MCDecodedPseudoProbe &B) {
           return std::pair(A.getAddress(), &A) < std::pair(B.getAddress(), &B);
         });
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
