//===- InlineAssembly.h - Assembly that may be moved and repeated ---------===//
//
// The optimizer does not look into assembly. Under LTO it may drop a function
// that only assembly calls, repeat a label, or take a statement away from the
// file that defines its macro. Yet most assembly in hot code is a barrier or a
// few instructions on their operands, and that comes to no harm.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_INLINEASSEMBLY_H
#define LLVM_PGO_DRIVER_INLINEASSEMBLY_H

#include "llvm/ADT/StringRef.h"

namespace llvm::pgo {

/// Whether \p Text, an asm statement as the IR spells it, names nothing but its
/// operands, registers other than the stack's, and numbered labels.
bool isSelfContainedAssembly(StringRef Text);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_INLINEASSEMBLY_H
