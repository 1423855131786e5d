//===- Flags.h - The one table of compiler and linker flags ---------------===//

#ifndef LLVM_PGO_DRIVER_FLAGS_H
#define LLVM_PGO_DRIVER_FLAGS_H

#include "Driver/FlagOptions.h"

namespace llvm::pgo {

struct BuildFlags {
  std::vector<std::string> Compile;
  /// Besides Compile, for objects that may be linked without our Link flags.
  std::vector<std::string> Archive;
  std::vector<std::string> Link;
};

BuildFlags flagsFor(const FlagOptions &Opts);

/// What lets a recording of compiled code be matched with its source; nothing
/// for a mode that counts.
std::vector<std::string> samplingMarks(Mode Method);

/// The options for FlagOptions::IsHasty. They act in the code generator alone,
/// and so change no count.
ArrayRef<StringLiteral> hastyOptions();

/// What BOLT needs of a file that it is to rewrite, besides the Link flags.
std::vector<std::string> boltLinkFlags();

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_FLAGS_H
