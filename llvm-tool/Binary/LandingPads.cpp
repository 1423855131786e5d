//===- LandingPads.cpp - Where exceptions enter functions -----------------===//
//
// A function's entry in .eh_frame points to its table in .gcc_except_table:
//
//   encoding, [base of landing pads]   by default the function's address
//   encoding, [ULEB128 offset of the types]
//   encoding, ULEB128 size of the call sites
//   call sites: start, length, landing pad or 0, ULEB128 action
//
// DWARFDebugFrame would also decode every unwinding instruction, and crashes on
// some damaged ones.
//
//===----------------------------------------------------------------------===//

#include "Binary/LandingPads.h"
#include "Binary/LoadedBytes.h"
#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// Reads from an address. Past the end, a read gives 0 and does not advance.
struct Reader {
  Reader(const BinaryFile &File, uint64_t Address)
      : Data(loadedBytes(File, Address), /*IsLittleEndian=*/true,
             /*AddressSize=*/8),
        Start(Address) {}

  uint64_t address() const { return Start + At; }
  uint8_t byte() { return Data.getU8(&At); }
  uint32_t word() { return Data.getU32(&At); }
  uint64_t number() { return Data.getULEB128(&At); }
  std::optional<uint64_t> pointer(uint8_t Encoding) {
    return Data.getEncodedPointer(&At, Encoding, address());
  }

  DWARFDataExtractor Data;
  uint64_t Start;
  uint64_t At = 0;
};

/// How the entries that share a CIE encode their pointers.
struct Encodings {
  uint8_t Function = dwarf::DW_EH_PE_absptr;
  uint8_t Table = dwarf::DW_EH_PE_omit;
};
} // namespace

/// Reads a CIE from its version on.
static Encodings readCIE(Reader &In) {
  uint8_t Version = In.byte();
  StringRef Augmentation = In.Data.getCStrRef(&In.At);
  // Two alignments and the return register.
  In.number();
  In.Data.getSLEB128(&In.At);
  Version == 1 ? In.byte() : In.number();
  Encodings Result;
  for (char Letter : Augmentation) {
    if (Letter == 'z')
      In.number();
    else if (Letter == 'P')
      In.pointer(In.byte());
    else if (Letter == 'L')
      Result.Table = In.byte();
    else if (Letter == 'R')
      Result.Function = In.byte();
  }
  return Result;
}

static void readTable(Reader In, uint64_t Function,
                      std::vector<uint64_t> &Pads) {
  uint64_t Base = In.pointer(In.byte()).value_or(Function);
  if (In.byte() != dwarf::DW_EH_PE_omit)
    In.number();
  uint8_t Encoding = In.byte();
  uint64_t Size = In.number();
  for (uint64_t End = In.At + Size, Before = 0;
       In.At < End && In.At != Before;) {
    Before = In.At;
    In.pointer(Encoding);
    In.pointer(Encoding);
    if (uint64_t Pad = In.pointer(Encoding).value_or(0))
      Pads.push_back(Base + Pad);
    In.number();
  }
}

std::vector<uint64_t> pgo::findLandingPads(const BinaryFile &File) {
  std::vector<uint64_t> Pads;
  auto Sections = File.object().sections();
  auto Frames = find_if(Sections, [](const object::SectionRef &Section) {
    return expectedToOptional(Section.getName()) == ".eh_frame";
  });
  if (Frames == Sections.end())
    return Pads;

  Reader In(File, Frames->getAddress());
  DenseMap<uint64_t, Encodings> CIEs;
  for (uint64_t Next = 0; Next < Frames->getSize();) {
    In.At = Next;
    uint64_t Length = In.word();
    if (!Length)
      break;
    uint64_t Entry = std::exchange(Next, In.At + Length);
    uint64_t Distance = In.word();
    if (!Distance) {
      CIEs[Entry] = readCIE(In);
    } else if (Distance <= Entry + 4) {
      Encodings CIE = CIEs.lookup(Entry + 4 - Distance);
      uint64_t Function = In.pointer(CIE.Function).value_or(0);
      // Its size, and that of what follows.
      In.pointer(CIE.Function);
      In.number();
      // A relative pointer to itself is null.
      uint64_t Here = In.address();
      uint64_t Table = In.pointer(CIE.Table).value_or(0);
      if (Table && Table != Here)
        readTable(Reader(File, Table), Function, Pads);
    }
  }
  return Pads;
}
