//===- CodeHazards.h - Code that LTO might change -------------------------===//

#ifndef LLVM_PGO_DRIVER_CODEHAZARDS_H
#define LLVM_PGO_DRIVER_CODEHAZARDS_H

#include "Driver/ObjectStore.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace llvm::pgo {

/// Says why LTO might change what \p Bitcode does, whatever it is linked with;
/// or else gives "", and fills in \p Traits, on which that depends.
std::string examineForLTO(MemoryBufferRef Bitcode, TwinTraits &Traits);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_CODEHAZARDS_H
