//===- GmonReader.h - The gmon.out files of -pg programs ------------------===//

#ifndef LLVM_PGO_TRACE_GMONREADER_H
#define LLVM_PGO_TRACE_GMONREADER_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <vector>

namespace llvm::pgo {

/// Addresses are as the file has them: see gmonLoadBias.
struct GmonFile {
  /// Samples of the program counter, in bins that divide [Low, High) evenly.
  struct Histogram {
    uint64_t Low = 0, High = 0;
    uint32_t SamplesPerSecond = 0;
    std::vector<uint64_t> Bins;
  };
  struct Arc {
    /// An address in the caller and one in the callee.
    uint64_t From, To;
    uint32_t Count;
  };

  Histogram Samples;
  std::vector<Arc> Arcs;
};

bool isGmonFile(StringRef Contents);

/// Reads what glibc writes for a 64-bit little-endian program.
Expected<GmonFile> readGmonFile(MemoryBufferRef File);

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_GMONREADER_H
