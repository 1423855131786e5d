//===- CountingFlags.h - The flags that make a program count --------------===//

#ifndef LLVM_PGO_DRIVER_COUNTINGFLAGS_H
#define LLVM_PGO_DRIVER_COUNTINGFLAGS_H

#include "Driver/FlagOptions.h"

namespace llvm::pgo {

struct CountingFlags {
  std::vector<std::string> Compile, Link;
  /// Options of the optimizer, which under LTO runs in the linker too.
  std::vector<std::string> Optimizer;
};

CountingFlags countingFlags(const FlagOptions &Opts);

/// Under LTO, mode cs has the linker insert its second counters. Returns what
/// makes those cheap, to follow all the \p Args that \p Compiler links with.
/// That is nothing if a trial shows that its linker cannot load our passes.
std::vector<std::string> lastCountingFlags(ArrayRef<std::string> Compiler,
                                           ArrayRef<std::string> Args);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_COUNTINGFLAGS_H
