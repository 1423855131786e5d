//===- LandingPads.cpp - Where exceptions enter functions -----------------===//
//
// A function's entry in .eh_frame points to its table in .gcc_except_table:
//
//   encoding, [base of landing pads]   by default the function's address
//   encoding, [ULEB128 offset of the types]
//   encoding, ULEB128 size of the call sites
//   call sites: start, length, landing pad or 0, ULEB128 action
//
//===----------------------------------------------------------------------===//

#include "Binary/LandingPads.h"
#include "Binary/LoadedBytes.h"
#include "Support/Diagnostics.h"
#include "llvm/DebugInfo/DWARF/DWARFDataExtractor.h"
#include "llvm/DebugInfo/DWARF/DWARFDebugFrame.h"

using namespace llvm;
using namespace llvm::pgo;

static void readTable(StringRef Bytes, uint64_t Address, uint64_t Function,
                      std::vector<uint64_t> &Pads) {
  // Past the end, each read gives 0 and does not advance.
  DWARFDataExtractor Data(Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t At = 0;
  auto ReadPointer = [&](uint8_t Encoding) {
    return Data.getEncodedPointer(&At, Encoding, Address + At);
  };
  uint64_t Base = ReadPointer(Data.getU8(&At)).value_or(Function);
  if (Data.getU8(&At) != dwarf::DW_EH_PE_omit)
    Data.getULEB128(&At);
  uint8_t Encoding = Data.getU8(&At);
  uint64_t Size = Data.getULEB128(&At);
  for (uint64_t End = At + Size, Before = 0; At < End && At != Before;) {
    Before = At;
    ReadPointer(Encoding);
    ReadPointer(Encoding);
    if (uint64_t Pad = ReadPointer(Encoding).value_or(0))
      Pads.push_back(Base + Pad);
    Data.getULEB128(&At);
  }
}

Expected<std::vector<uint64_t>> pgo::findLandingPads(const BinaryFile &File) {
  std::vector<uint64_t> Pads;
  if (!File.findSection(".gcc_except_table"))
    return Pads;
  for (const object::SectionRef &Section : File.object().sections()) {
    if (expectedToOptional(Section.getName()) != ".eh_frame")
      continue;
    DWARFDebugFrame Frames(File.object().getArch(), /*IsEH=*/true,
                           Section.getAddress());
    if (Error E = Frames.parse(
            DWARFDataExtractor(loadedBytes(File, Section.getAddress())
                                   .take_front(Section.getSize()),
                               /*IsLittleEndian=*/true, /*AddressSize=*/8)))
      return makeFileError(File.path(),
                           "damaged .eh_frame: " + toString(std::move(E)),
                           "link it again");
    for (const dwarf::FrameEntry &Entry : Frames)
      if (const auto *Frame = dyn_cast<dwarf::FDE>(&Entry))
        if (std::optional<uint64_t> Table = Frame->getLSDAAddress())
          readTable(loadedBytes(File, *Table), *Table,
                    Frame->getInitialLocation(), Pads);
  }
  return Pads;
}
