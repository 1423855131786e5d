//===- SourceExcerpts.h - The text of functions ---------------------------===//

#ifndef LLVM_PGO_REPORT_SOURCEEXCERPTS_H
#define LLVM_PGO_REPORT_SOURCEEXCERPTS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include <vector>

namespace llvm::pgo {

class SourceExcerpts {
public:
  struct Excerpt {
    unsigned FirstLine;
    /// Blank if the file IsMissing.
    std::vector<StringRef> Lines;
    bool IsMissing;
  };

  /// Relative paths start at \p Directory, or else at the current one.
  explicit SourceExcerpts(StringRef Directory);

  /// The function that starts at line \p First of \p Path and reaches at least
  /// to line \p Last. Lines live as long as this object.
  Excerpt function(StringRef Path, unsigned First, unsigned Last);

  /// \p Path, relative to the directory if it is inside it.
  std::string displayName(StringRef Path) const;

private:
  struct SourceFile {
    std::unique_ptr<MemoryBuffer> Buffer;
    SmallVector<StringRef, 0> Lines;
  };

  std::string absolute(StringRef Path) const;
  const SourceFile &load(StringRef Path);

  std::string Root;
  StringMap<SourceFile> Files;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_REPORT_SOURCEEXCERPTS_H
