//===- Bolt.h - Running llvm-bolt on a linked file ------------------------===//

#ifndef LLVM_PGO_PIPELINE_BOLT_H
#define LLVM_PGO_PIPELINE_BOLT_H

#include "llvm/Support/Error.h"

namespace llvm::pgo {

class BinaryFile;

struct BoltProfileFile {
  std::string Path;
  /// From convertForBolt, as opposed to BOLT's own instrumentation.
  bool IsPreAggregated = false;
};

class Bolt {
public:
  /// Finds llvm-bolt, or fails with the package to install.
  static Expected<Bolt> find();

  /// Fails unless \p File can be rewritten, which BOLT's own output cannot.
  static Error check(const BinaryFile &File);

  /// Writes a copy of \p File that leaves its counts in \p Directory. It does
  /// so at exit, which a signal or _exit skips. With \p Periodic, a process of
  /// its own does so each second instead, and within a second of the end.
  Error instrument(const BinaryFile &File, StringRef Output,
                   StringRef Directory, bool Periodic) const;

  /// Sums what instrumented runs left in \p Directory. Returns false if that is
  /// nothing.
  Expected<bool> mergeCounts(StringRef Directory, StringRef Output) const;

  /// Lays out \p File by \p Profile, into \p Output. Returns BOLT's estimate of
  /// the change in taken branches, such as "-12.5%", if it made one.
  Expected<std::string> optimize(const BinaryFile &File,
                                 const BoltProfileFile &Profile,
                                 StringRef Output) const;

private:
  explicit Bolt(std::string Program) : Program(std::move(Program)) {}

  std::string Program;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PIPELINE_BOLT_H
