//===- LandingPads.h - Where exceptions enter functions -------------------===//

#ifndef LLVM_PGO_BINARY_LANDINGPADS_H
#define LLVM_PGO_BINARY_LANDINGPADS_H

#include "Binary/BinaryFile.h"

namespace llvm::pgo {

/// The landing pads in the exception tables of \p File, in no order.
std::vector<uint64_t> findLandingPads(const BinaryFile &File);

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_LANDINGPADS_H
