//===- CountOptions.h - Which samples to count, and how -------------------===//

#ifndef LLVM_PGO_SAMPLES_COUNTOPTIONS_H
#define LLVM_PGO_SAMPLES_COUNTOPTIONS_H

#include "llvm/Support/raw_ostream.h"
#include <optional>
#include <string>
#include <vector>

namespace llvm::pgo {

struct CountOptions {
  /// perf.data files or 'perf script' text, in any mixture.
  std::vector<std::string> Recordings;
  /// Count by calling context, if the recordings have branches and stacks.
  bool UseStacks = true;
  /// Otherwise every sample counts as an instruction pointer.
  bool UseBranches = true;
  std::optional<int32_t> OnlyPid;
  /// The first binary is the Linux kernel.
  bool Kernel = false;
  /// 0 is one for each core.
  unsigned Threads = 0;
  /// Where to list the executable mappings, if anywhere.
  raw_ostream *MappingLog = nullptr;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_SAMPLES_COUNTOPTIONS_H
