//===- BinarySize.h - The bytes of code and data in a binary --------------===//

#ifndef LLVM_PGO_ANALYSIS_BINARYSIZE_H
#define LLVM_PGO_ANALYSIS_BINARYSIZE_H

#include "llvm/Support/Error.h"
#include <string>

namespace llvm::pgo {

struct BinarySize {
  std::string Path;
  bool IsOptimized;
  /// Bytes that are loaded, and all bytes.
  uint64_t Code = 0, Data = 0, File = 0;

  static Expected<BinarySize> measure(StringRef Path, bool IsOptimized);
};

} // namespace llvm::pgo

#endif // LLVM_PGO_ANALYSIS_BINARYSIZE_H
