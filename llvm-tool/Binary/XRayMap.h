//===- XRayMap.h - The names behind XRay's function numbers ---------------===//

#ifndef LLVM_PGO_BINARY_XRAYMAP_H
#define LLVM_PGO_BINARY_XRAYMAP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace llvm::pgo {

/// A binary or a YAML map for each object of a traced process. The program is
/// object 0, and libraries are numbered from 1 as they are initialized.
using XRayMapPaths = std::map<unsigned, std::string>;

/// The symbol of each of \p Ids, or "@(address)" if it has none, or "#id" if no
/// map covers it. Start-up libraries that \p Paths lacks are inferred from the
/// program.
Expected<std::vector<std::string>> nameXRayFunctions(ArrayRef<uint32_t> Ids,
                                                     const XRayMapPaths &Paths);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_XRAYMAP_H
