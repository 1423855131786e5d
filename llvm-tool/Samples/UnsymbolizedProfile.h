//===- UnsymbolizedProfile.h - Counts by address as text ------------------===//
//
// llvm-profgen's form, with addresses in hexadecimal:
//
//   [main:1 @ foo]       the context, if any; with probes, [0x7f4 @ 0x7bf]
//     1                  how many ranges
//     5b0-5c8:3          first-last:count
//     1                  how many branches
//     5c8->5dc:3         from->to:count
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_SAMPLES_UNSYMBOLIZEDPROFILE_H
#define LLVM_PGO_SAMPLES_UNSYMBOLIZEDPROFILE_H

#include "Binary/BinaryFile.h"
#include "Samples/AddressCounts.h"
#include "llvm/Support/StringSaver.h"

namespace llvm::pgo {

/// What addresses are written relative to.
enum class AddressBase { Zero, FirstCodeSegment, FirstSegment };

uint64_t baseAddress(const BinaryFile &File, AddressBase Base);

/// Adds to \p Counts, which is then not normalized. Names go in \p Names.
Error parseUnsymbolizedProfile(MemoryBufferRef Text, uint64_t Base,
                               UniqueStringSaver &Names, AddressCounts &Counts);

void printUnsymbolizedProfile(const AddressCounts &Counts, uint64_t Base,
                              raw_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_UNSYMBOLIZEDPROFILE_H
