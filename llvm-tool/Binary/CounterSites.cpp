//===- CounterSites.cpp - Where a program bumps its counters --------------===//
//
// A profile of IR instrumentation does not say which line a counter stands for.
// The instrumented binary does: the instruction that writes the counter has a
// line. There is no need to disassemble to find it, since seven bytes that
// spell such a write and land exactly on a counter are hardly ever anything
// else.
//
//===----------------------------------------------------------------------===//

#include "Binary/CounterSites.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::pgo;

std::vector<CounterArray> pgo::readCounterArrays(const BinaryFile &File) {
  using Record = RawInstrProf::ProfileData<uint64_t>;
  std::vector<CounterArray> Arrays;
  for (const object::SectionRef &Section : File.object().sections()) {
    if (expectedToOptional(Section.getName()) !=
        INSTR_PROF_QUOTE(INSTR_PROF_DATA_COMMON))
      continue;
    StringRef Data = expectedToOptional(Section.getContents()).value_or("");
    for (size_t At = 0; At + sizeof(Record) <= Data.size();
         At += sizeof(Record)) {
      const char *P = Data.data() + At;
      using support::endian::read32le, support::endian::read64le;
      Arrays.push_back({Section.getAddress() + At +
                            read64le(P + offsetof(Record, CounterPtr)),
                        read32le(P + offsetof(Record, NumCounters)),
                        read64le(P + offsetof(Record, NameRef)),
                        read64le(P + offsetof(Record, FuncHash))});
    }
  }
  sort(Arrays,
       [](const auto &A, const auto &B) { return A.Address < B.Address; });
  return Arrays;
}

/// The size of the 64-bit, RIP-relative increment or store at \p P, or 0. An
/// addition of a register is left out: that is a loop's count, which the
/// compiler has moved to a line outside the loop.
static unsigned sizeOfCounterWrite(const uint8_t *P) {
  if ((P[0] & 0xfb) != 0x48 || (P[2] & 0xc7) != 0x05)
    return 0;
  if (P[1] == 0x89 || (P[1] == 0xff && P[2] == 0x05)) // mov, inc
    return 7;
  return P[1] == 0x83 && P[2] == 0x05 && P[7] == 1 ? 8 : 0; // add $1
}

std::vector<CounterSite> pgo::findCounterSites(const BinaryFile &File,
                                               ArrayRef<CounterArray> Arrays) {
  std::vector<CounterSite> Sites;

  if (Arrays.empty() || File.object().getArch() != Triple::x86_64)
    return Sites;
  for (const CodeSection &Code : File.codeSections())
    for (size_t At = 0; At + 8 <= Code.Bytes.size(); ++At) {
      const uint8_t *P = &Code.Bytes[At];
      unsigned Size = sizeOfCounterWrite(P);
      if (!Size)
        continue;
      uint64_t Target =
          Code.Address + At + Size + int32_t(support::endian::read32le(P + 3));
      const auto *After = partition_point(
          Arrays, [&](const CounterArray &A) { return A.Address <= Target; });
      if (After == Arrays.begin())
        continue;
      const CounterArray &Array = After[-1];
      uint64_t Offset = Target - Array.Address;
      if (Offset % 8 == 0 && Offset / 8 < Array.Size)
        Sites.push_back({Code.Address + At, &Array, uint32_t(Offset / 8)});
    }
  return Sites;
}
