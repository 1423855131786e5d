//===- Outdating.h - Making a build system do a step again ----------------===//

#ifndef LLVM_PGO_BUILDERS_INPLACE_OUTDATING_H
#define LLVM_PGO_BUILDERS_INPLACE_OUTDATING_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Chrono.h"

namespace llvm::pgo {

/// Makes files look older than their sources, so that a build makes them again.
/// Those that it has not made get their times back at the end of the scope.
class Outdating {
public:
  Outdating() = default;
  Outdating(const Outdating &) = delete;
  ~Outdating();

  /// Also takes the file by which libtool knows \p Path.
  void add(StringRef Path);

private:
  StringMap<sys::TimePoint<>> Times;
};

/// The file that libtool has in the Makefile for \p Path, if that is in one of
/// its .libs directories; or else "".
std::string libtoolFileFor(StringRef Path);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_INPLACE_OUTDATING_H
