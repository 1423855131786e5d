//===- FunctionShapes.h - Checksums of functions' control flow ------------===//
//
// A profile of sampled lines has no checksums, so nothing in it shows that a
// function has been rewritten. These are taken when it is trained, and again
// when the file is compiled with the profile.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_FUNCTIONSHAPES_H
#define LLVM_PGO_DRIVER_FUNCTIONSHAPES_H

#include "Driver/Notes.h"

namespace llvm::pgo {

class Staleness;

/// From the front end's IR, as text.
void listShapesInIR(StringRef IR, Notes &To);

/// Adds the shapes of \p File, by the names that a sample profile may use.
void addShapes(Staleness &To, const Notes &File);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_FUNCTIONSHAPES_H
