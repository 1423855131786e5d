//===- Staleness.cpp - How much of a profile no longer fits ---------------===//

#include "Profile/Staleness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/GlobalValue.h"
#include "llvm/MC/MCPseudoProbe.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/Path.h"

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

void Staleness::addTraceLine(StringRef Line) {
  if (Line.consume_front("Funcname=")) {
    auto [Symbol, Rest] = Line.split(", Hash=");
    auto [Digits, Source] = Rest.split(" in building ");
    uint64_t Checksum = 0;
    to_integer(Digits, Checksum);
    // The line does not say whether the function is local to its file.
    StringRef Name = GlobalValue::dropLLVMManglingEscape(Symbol);
    addFunction(MD5Hash(Name), Checksum);
    addFunction(MD5Hash((sys::path::filename(Source) + ";" + Name).str()),
                Checksum);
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

double Staleness::markStale(ProfileDigest &Profile) const {
  if (Profile.Source == ProfileDigest::Kind::LineSamples)
    return SeenSamples ? 100.0 * MovedSamples / SeenSamples : 100;
  double Stale = 0;
  for (auto [F, Node] : zip_equal(Profile.Functions, Profile.Graph.Functions)) {
    F.IsStale = Node.Self && !Current.contains({F.KeyHash, F.CFGHash});
    Stale += F.IsStale ? Node.Self : 0;
  }
  return Stale ? 100 * Stale / Profile.Graph.totalCost() : 0;
}
