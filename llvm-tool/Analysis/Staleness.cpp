//===- Staleness.cpp - How much of a profile no longer fits ---------------===//

#include "Analysis/Staleness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/MC/MCPseudoProbe.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/MD5.h"

using namespace llvm;
using namespace llvm::pgo;

// -pgo-trace-func-hash:
//   Funcname=<symbol>, Hash=<n> in building <source file>
// -report-profile-staleness:
//   (a/b) of callsites' profile are invalid and (c/d) of samples are ...
//   (a/b) of callsites and (c/d) of samples are recovered by ...
bool Staleness::isTraceLine(StringRef Line) {
  return Line.starts_with("Funcname=") ||
         (Line.starts_with("(") && Line.contains(") of samples are "));
}

/// The hashes of its key if the function is global, and if it is local.
static std::array<uint64_t, 2> keysOf(StringRef Symbol, StringRef Unit) {
  StringRef Name = GlobalValue::dropLLVMManglingEscape(Symbol);
  return {MD5Hash(Name), MD5Hash((Unit + ";" + Name).str())};
}

void Staleness::addUncompared(StringRef Symbol, StringRef Unit) {
  Uncompared.insert_range(keysOf(Symbol, Unit));
}

void Staleness::addTraceLine(StringRef Line, StringRef Unit) {
  if (Line.consume_front("Funcname=")) {
    auto [Symbol, Rest] = Line.split(", Hash=");
    uint64_t Checksum = 0;
    to_integer(Rest.split(' ').first, Checksum);
    for (uint64_t Key : keysOf(Symbol, Unit))
      addFunction(Key, Checksum);
    return;
  }
  StringRef Ratio = Line.split("callsites' profile are invalid and (").second;
  uint64_t Moved, Seen;
  if (!Ratio.consumeInteger(10, Moved) && Ratio.consume_front("/") &&
      !Ratio.consumeInteger(10, Seen)) {
    MovedSamples += Moved;
    SeenSamples += Seen;
  }
}

void Staleness::addProbeDescriptors(StringRef Path) {
  auto File = expectedToOptional(object::ObjectFile::createObjectFile(Path));
  if (!File)
    return;
  for (const object::SectionRef &Section : File->getBinary()->sections()) {
    if (expectedToOptional(Section.getName()) != ".pseudo_probe_desc")
      continue;
    StringRef Bytes = expectedToOptional(Section.getContents()).value_or("");
    MCPseudoProbeDecoder Decoder;
    Decoder.buildGUID2FuncDescMap(Bytes.bytes_begin(), Bytes.size(),
                                  /*IsMMapped=*/true);
    for (const MCPseudoProbeFuncDesc &Desc : Decoder.getGUID2FuncDescMap())
      addFunction(Desc.FuncGUID, Desc.FuncHash);
  }
}

static double
markIf(ProfileDigest &Profile,
       function_ref<bool(const ProfileDigest::Function &)> IsStale) {
  double Stale = 0;
  for (auto [F, Node] : zip_equal(Profile.Functions, Profile.Graph.Functions)) {
    F.IsStale = Node.Self && IsStale(F);
    Stale += F.IsStale ? Node.Self : 0;
  }
  return Stale ? 100 * Stale / Profile.Graph.totalCost() : 0;
}

double Staleness::markStale(ProfileDigest &Profile) const {
  if (Profile.Source == ProfileDigest::Kind::LineSamples)
    return SeenSamples ? 100.0 * MovedSamples / SeenSamples : 100;
  return markIf(Profile, [&](const ProfileDigest::Function &F) {
    return !Current.contains({F.KeyHash, F.CFGHash}) &&
           !Uncompared.contains(F.KeyHash);
  });
}

double Staleness::markChangedSince(const Staleness &Then,
                                   ProfileDigest &Profile) const {
  DenseSet<uint64_t> Known, Unchanged;
  for (const auto &Function : Then.Current) {
    Known.insert(Function.first);
    if (Current.contains(Function))
      Unchanged.insert(Function.first);
  }
  return markIf(Profile, [&](const ProfileDigest::Function &F) {
    return Known.contains(F.KeyHash) && !Unchanged.contains(F.KeyHash);
  });
}
