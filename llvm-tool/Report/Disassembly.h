//===- Disassembly.h - A binary's code, lines and probes ------------------===//

#ifndef LLVM_PGO_REPORT_DISASSEMBLY_H
#define LLVM_PGO_REPORT_DISASSEMBLY_H

#include "Samples/ProfiledBinary.h"

namespace llvm::pgo {

struct DisassemblyOptions {
  /// The symbols to list; empty means all.
  std::vector<std::string> Functions;
  bool SourceLocations = false;
  bool Probes = false;
  /// Leave off suffixes such as .llvm.1234, as profiles do.
  bool CanonicalNames = false;
};

/// Prints what llvm-profgen's --show-disassembly-only does.
Error printDisassembly(ProfiledBinary &Binary, const DisassemblyOptions &Opts,
                       raw_ostream &OS);

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_DISASSEMBLY_H
