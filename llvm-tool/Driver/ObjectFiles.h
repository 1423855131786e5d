//===- ObjectFiles.h - Reading and editing relocatable objects ------------===//

#ifndef LLVM_PGO_DRIVER_OBJECTFILES_H
#define LLVM_PGO_DRIVER_OBJECTFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBufferRef.h"
#include <vector>

namespace llvm::pgo {

/// What an object shows the linker. Its names point into the object's bytes.
struct ObjectSummary {
  /// Its global symbols.
  std::vector<StringRef> Defined, Undefined;
  /// The functions that another module may replace, in a shared library.
  std::vector<StringRef> Preemptible;
  /// Whether it has constructors or destructors of the default priority.
  bool HasConstructors = false;
  /// Whether it is bitcode, or has some for the linker beside its machine code.
  bool IsBitcode = false, IsFat = false;

  /// It is empty for a file that is no object.
  explicit ObjectSummary(MemoryBufferRef Object);
};

/// What the section \p Name holds; nothing if \p Object has no such section.
StringRef sectionOf(MemoryBufferRef Object, StringRef Name);

/// Replaces the file at \p Path with \p Object, less the sections \p Names.
Error writeWithoutSections(StringRef Path, MemoryBufferRef Object,
                           ArrayRef<StringRef> Names);

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_OBJECTFILES_H
