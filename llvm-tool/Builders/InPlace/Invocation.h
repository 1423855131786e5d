//===- Invocation.h - What a compiler's command asks for ------------------===//
//
// The driver takes one file at a time, with the source last and the output
// after a separate -o. A Makefile's commands may have any shape.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_INVOCATION_H
#define LLVM_PGO_BUILDERS_INPLACE_INVOCATION_H

#include "Driver/BuildCommand.h"

namespace llvm::pgo {

struct Invocation {
  enum KindType {
    /// It asks about the compiler, or makes something else than machine code.
    Other,
    Compile,
    /// It joins objects into another object, with -r.
    Combine,
    Link,
  };

  KindType Kind = Other;
  /// One for each source file, also of a command that goes on to link.
  std::vector<BuildCommand> Compiles;
  /// For a link, this has objects in place of the sources.
  BuildCommand Last;

  /// The objects of a command that compiles and links go below \p Scratch.
  Invocation(BuildCommand Command, StringRef Scratch);
};

/// \p Command, less the options that make it write other files than its output.
BuildCommand withoutSideOutputs(BuildCommand Command);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_INVOCATION_H
