//===- Transcript.h - What the training commands printed ------------------===//
//
// Two builds of one program rightly differ in how long they take, when they
// were built and where. A transcript leaves those things out.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_LOOP_TRANSCRIPT_H
#define LLVM_PGO_LOOP_TRANSCRIPT_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm::pgo {

/// The standard output and standard error of one command.
class RunOutput {
public:
  /// \p GroupDirectory is where the nested builds are, which count as the outer
  /// build \p BinaryDir.
  void addLine(StringRef Line, StringRef GroupDirectory, StringRef BinaryDir);

  bool operator==(const RunOutput &Other) const {
    return Head == Other.Head && RestHash == Other.RestHash;
  }
  bool operator!=(const RunOutput &Other) const { return !(*this == Other); }

  /// The first lines in which \p Other differs, as in a diff.
  std::string describeDifference(const RunOutput &Other) const;

  /// How long the command ran.
  double Seconds = 0;

private:
  friend struct Transcript;

  /// About the first megabyte, with no control characters but line ends.
  std::string Head;
  uint64_t RestHash = 0;
};

struct Transcript {
  std::vector<RunOutput> Runs;

  static Expected<Transcript> read(StringRef Path);
  Error save(StringRef Path) const;
};

/// \p Line with "<time>" for each date, time of day, duration and rate.
std::string withoutTimes(StringRef Line);

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_TRANSCRIPT_H
