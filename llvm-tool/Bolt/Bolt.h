//===- Bolt.h - Running llvm-bolt on a linked file ------------------------===//

#ifndef LLVM_PGO_BOLT_BOLT_H
#define LLVM_PGO_BOLT_BOLT_H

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
  /// The way out of any failure of BOLT's.
  static constexpr StringLiteral GiveUp =
      "remove BOLT to build without it (llvm-pgo build: --bolt)";

  explicit Bolt(std::string Program) : Program(std::move(Program)) {}

  /// Fails unless \p File can be rewritten, which BOLT's own output cannot.
  static Error check(const BinaryFile &File, StringRef ShownAs);

  /// Writes a copy of \p File that leaves its counts in \p Directory. Each
  /// process does so at exit; a signal, _exit and a static program skip that.
  /// With \p Periodic, a second process writes them each second and within a
  /// second of the end. Each writer has a file of its own, or else this returns
  /// the path that all of them open as they start.
  Expected<std::string> instrument(const BinaryFile &File, StringRef Output,
                                   StringRef Directory, bool Periodic,
                                   bool IsStatic) const;

  /// Sums what instrumented runs left in \p Directory. Returns false if that is
  /// nothing.
  static Expected<bool> mergeCounts(StringRef Directory, StringRef Output);

  /// Lays out \p File by \p Profile, into \p Output. Returns BOLT's estimate of
  /// the change in taken branches, such as "-12.5%", if it made one.
  Expected<std::string> optimize(const BinaryFile &File,
                                 const BoltProfileFile &Profile,
                                 StringRef Output) const;

private:
  std::string Program;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BOLT_BOLT_H
