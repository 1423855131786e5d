//===- LoadBias.h - Where a binary was loaded -----------------------------===//
//
// A loader moves all the segments of a file by one amount, the load bias:
//
//   run-time address = link-time address + bias        (modulo 2^64)
//
// Segments need not start on a page, nor keep in memory the distances that they
// have in the file, so a mapping's address alone does not give the bias.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_ADDRESSSPACE_LOADBIAS_H
#define LLVM_PGO_ADDRESSSPACE_LOADBIAS_H

#include "Binary/BinaryFile.h"

namespace llvm::pgo {

class LoadBias {
public:
  /// That of a file at its link-time address.
  LoadBias() = default;

  /// From one place whose two addresses are known, such as a symbol.
  static LoadBias fromAnchor(uint64_t RunTime, uint64_t LinkTime) {
    return LoadBias(RunTime - LinkTime);
  }

  /// From a mapping of \p Size bytes at \p FileOffset to \p Address. None if it
  /// holds no part of a segment that is, or is not, \p Executable.
  static std::optional<LoadBias> fromMapping(ArrayRef<Segment> Segments,
                                             uint64_t Address, uint64_t Size,
                                             uint64_t FileOffset,
                                             bool Executable = true);

  uint64_t toLinkTime(uint64_t RunTime) const { return RunTime - Bias; }
  uint64_t toRunTime(uint64_t LinkTime) const { return LinkTime + Bias; }

private:
  explicit LoadBias(uint64_t Bias) : Bias(Bias) {}

  uint64_t Bias = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_ADDRESSSPACE_LOADBIAS_H
