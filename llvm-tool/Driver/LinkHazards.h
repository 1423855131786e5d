//===- LinkHazards.h - Which twins a link may take ------------------------===//

#ifndef LLVM_PGO_DRIVER_LINKHAZARDS_H
#define LLVM_PGO_DRIVER_LINKHAZARDS_H

#include "Driver/LinkInputs.h"

namespace llvm::pgo {

/// Makes each object's twin its replacement, unless LTO might then change what
/// the link gives. Returns a line for people about each twin.
std::string chooseTwins(const LinkOptions &Options, LinkInputs &Inputs);

/// What keeps LTO from dropping variables that no code uses, and a plain link
/// keeps. Tools read them in the file, as they do a version string.
std::vector<std::string> flagsToKeepVariables(const LinkOptions &Options,
                                              const LinkInputs &Inputs);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_LINKHAZARDS_H
