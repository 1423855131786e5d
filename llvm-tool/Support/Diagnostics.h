//===- Diagnostics.h - Errors, warnings and notes -------------------------===//
//
// A diagnostic names the file, the cause and the way out:
//
//   llvm-pgo: error: <file>: <cause>
//   llvm-pgo: note: <remedy>
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_SUPPORT_DIAGNOSTICS_H
#define LLVM_PGO_SUPPORT_DIAGNOSTICS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// An error that is printed with \p Remedy, if there is one, as its note.
Error makeError(const Twine &Cause, const Twine &Remedy = "");

/// Like makeError, for a fault in the file \p Path.
Error makeFileError(const Twine &Path, const Twine &Cause,
                    const Twine &Remedy = "");

/// The cause and the remedy of \p E as lines of text; empty for a success.
std::string explain(Error E);

/// These print to standard error.
void reportError(Error E);
void reportWarning(const Twine &Message, const Twine &Remedy = "");
void reportNote(const Twine &Message);
void reportProgress(const Twine &Message);

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_DIAGNOSTICS_H
