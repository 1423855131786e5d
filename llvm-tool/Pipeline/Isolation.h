//===- Isolation.h - Running a program that must leave no trace -----------===//
//
// Two training commands can run side by side only if neither affects the other,
// and nothing in a command line says so. So we try: a system call filter lets a
// program read files and compute, and kills it before it does anything that
// another could notice. The commands are then run in order instead.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PIPELINE_ISOLATION_H
#define LLVM_PGO_PIPELINE_ISOLATION_H

namespace llvm::pgo {

/// Installs the filter for this process and what it executes. It is
/// async-signal-safe, and exits if the kernel has no such filters.
void forbidSideEffects();

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_ISOLATION_H
