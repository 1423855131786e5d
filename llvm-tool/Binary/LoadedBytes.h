//===- LoadedBytes.h - A binary's contents by address ---------------------===//

#ifndef LLVM_PGO_BINARY_LOADEDBYTES_H
#define LLVM_PGO_BINARY_LOADEDBYTES_H

#include "Binary/BinaryFile.h"
#include "llvm/Object/ObjectFile.h"

namespace llvm::pgo {

/// The bytes from \p Address to the end of its segment, before relocation.
inline StringRef loadedBytes(const BinaryFile &File, uint64_t Address) {
  for (const Segment &S : File.segments())
    if (uint64_t Into = Address - S.Address; Into < S.FileSize)
      return File.object().getData().substr(S.FileOffset + Into,
                                            S.FileSize - Into);
  return {};
}

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_LOADEDBYTES_H
