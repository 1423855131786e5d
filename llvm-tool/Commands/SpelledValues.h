//===- SpelledValues.h - Options that name a mode, stage or LTO -----------===//

#ifndef LLVM_PGO_COMMANDS_SPELLEDVALUES_H
#define LLVM_PGO_COMMANDS_SPELLEDVALUES_H

#include "Driver/Flags.h"
#include "llvm/Support/CommandLine.h"

namespace llvm::pgo {

/// Like cl::values, from the table in Driver/Flags.cpp.
template <typename T> struct SpelledValues {
  template <typename Option> void apply(Option &O) const {
    for (const Spelling<T> &S : spellings<T>())
      O.getParser().addLiteralOption(S.Name, S.Value, S.Description);
  }
};

} // namespace llvm::pgo

#endif // LLVM_PGO_COMMANDS_SPELLEDVALUES_H
