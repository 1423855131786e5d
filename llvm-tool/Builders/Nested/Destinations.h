//===- Destinations.h - Copies to places outside the mirror ---------------===//
//
// A custom command may copy a program to a fixed path, such as a server's
// directory of plug-ins. In a nested build, that path gets the mirror's prefix.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_DESTINATIONS_H
#define LLVM_PGO_BUILDERS_NESTED_DESTINATIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Edits the commands of the build in \p Directory, so that what they make of
/// the files \p Outputs stays below \p Prefix.
Error confineDestinations(StringRef Directory, StringRef Prefix,
                          ArrayRef<std::string> Outputs);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_DESTINATIONS_H
