//===- Heap.h - A heap for large profiles ---------------------------------===//

#ifndef LLVM_PGO_SUPPORT_HEAP_H
#define LLVM_PGO_SUPPORT_HEAP_H

namespace llvm::pgo {

/// Asks for the main thread's heap to be on huge pages. A profile in memory is
/// millions of small nodes, whose page faults and TLB misses otherwise take a
/// quarter of the time.
void useHugePages();

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_HEAP_H
