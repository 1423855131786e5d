//===- Stamp.h - Remembering that a step is up to date --------------------===//

#ifndef LLVM_PGO_SUPPORT_STAMP_H
#define LLVM_PGO_SUPPORT_STAMP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// A digest of what a step depends on, to be compared with the one that was
/// saved when the step last succeeded. A missing file is a state like another.
class Stamp {
public:
  explicit Stamp(std::string Path) : Path(std::move(Path)) {}

  Stamp &add(StringRef Text);
  Stamp &addAll(ArrayRef<std::string> Words);
  /// By contents, for files that are often rewritten unchanged.
  Stamp &addContents(StringRef File);
  /// By size and time, for files that may be large.
  Stamp &addStatus(StringRef File);

  bool isCurrent() const;
  Error save() const;
  /// Call before changing the step's outputs.
  void invalidate() const;

private:
  std::string Path;
  std::string Inputs;
};

/// A hash of what \p File holds, or "" if it cannot be read.
std::string hashFile(StringRef File);

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_STAMP_H
