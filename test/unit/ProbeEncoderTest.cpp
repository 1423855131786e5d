//===- ProbeEncoderTest.cpp - Encoding probes, then decoding them ---------===//

#include "Binary/ProbeEncoder.h"
#include "Binary/ProbePlacement.h"
#include "llvm/Support/EndianStream.h"
#include "llvm/Support/LEB128.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace llvm::pgo;

/// Writes a random function, with every address in full.
static void writeFunction(std::mt19937_64 &Random, int Depth, raw_ostream &OS) {
  auto AnySize = [&] { return uint32_t(Random()) >> Random() % 32; };
  unsigned NumProbes = Random() % 4;
  unsigned NumCallees = Depth ? Random() % 3 : 0;
  support::endian::write<uint64_t>(OS, 1 + Random() % 5, endianness::little);
  OS << char(NumProbes) << char(NumCallees);
  while (NumProbes--) {
    bool HasDiscriminator = Random() % 2;
    encodeULEB128(AnySize(), OS);
    OS << char(Random() % 3 | HasDiscriminator << 6);
    support::endian::write<uint64_t>(OS, AnySize(), endianness::little);
    if (HasDiscriminator)
      encodeULEB128(AnySize() | 1, OS);
  }
  while (NumCallees--) {
    encodeULEB128(AnySize(), OS);
    writeFunction(Random, Depth - 1, OS);
  }
}

static void decode(StringRef Section, MCPseudoProbeDecoder &Into) {
  // The result must not depend on where the symbols say that functions are.
  PseudoProbes::Uint64Map Starts = {{1, 0x1000}, {2, 0x2000}};
  ASSERT_TRUE(Into.buildAddress2ProbeMap(Section.bytes_begin(), Section.size(),
                                         PseudoProbes::Uint64Set(), Starts));
}

/// All that is known of each probe that is not deleted.
static std::vector<std::vector<uint64_t>>
describe(const MCPseudoProbeDecoder &Probes) {
  std::vector<std::vector<uint64_t>> Result;
  for (const MCDecodedPseudoProbeInlineTree &Node : Probes.getInlineTreeVec())
    for (const MCDecodedPseudoProbe &P : Node.getProbes()) {
      if (P.getAddress() == DeletedProbe)
        continue;
      Result.push_back({P.getAddress(), P.getIndex(), P.getType(),
                        P.getAttributes(), P.getDiscriminator()});
      for (const auto *N = &Node; N; N = PseudoProbes::callerOf(*N))
        append_values(Result.back(), N->Guid, std::get<1>(N->getInlineSite()));
    }
  return Result;
}

TEST(ProbeEncoder, DecodingGivesBackTheProbes) {
  std::mt19937_64 Random(1); // NOLINT(bugprone-random-generator-seed)
  size_t NumProbes = 0;
  for (int Round = 0; Round < 500; ++Round) {
    std::string Section;
    raw_string_ostream OS(Section);
    for (unsigned I = Random() % 5; I; --I)
      writeFunction(Random, 4, OS);
    MCPseudoProbeDecoder Before, After;
    decode(Section, Before);
    for (MCDecodedPseudoProbe &Probe : Before.getAddress2ProbesMap())
      if (Random() % 2)
        Probe.setAddress(Random() % 3 ? Random() >> Random() % 64
                                      : DeletedProbe);

    decode(encodeProbes(Before), After);
    ASSERT_EQ(describe(After), describe(Before));
    NumProbes += After.getAddress2ProbesMap().size();
  }
  EXPECT_GT(NumProbes, 3000u);
}
