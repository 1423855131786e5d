//===- Shims.h - Getting in front of a build's compilers ------------------===//
//
// A shim is a script with a compiler's name, first in PATH, that calls
// 'llvm-pgo shim'. The build goes on naming its own compiler, so nothing of
// ours is left in its files.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_SHIMS_H
#define LLVM_PGO_BUILDERS_INPLACE_SHIMS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace llvm::pgo {

enum class ToolKind { Compiler, Launcher, Linker, ObjCopy, Unknown };

/// Goes by the file name of \p Program.
ToolKind kindOfTool(StringRef Program);

/// How many launchers stand before the tool in the command \p Words.
size_t countLaunchers(ArrayRef<std::string> Words);

std::string shimDirectory(StringRef StateDirectory);

/// Writes a shim for each tool in PATH that we know, and for \p Compilers.
Error writeShims(StringRef StateDirectory, ArrayRef<std::string> Compilers);

/// Puts the shims first in the PATH of this process, or takes them out of it.
void enterShims(StringRef StateDirectory);
void leaveShims(StringRef StateDirectory);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_SHIMS_H
