//===- Recorder.h - Runs a program and samples it -------------------------===//

#ifndef LLVM_PGO_RECORD_RECORDER_H
#define LLVM_PGO_RECORD_RECORDER_H

#include "Record/Sources.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace llvm::pgo {

struct RecordOptions {
  static constexpr unsigned DefaultFrequency = 50;
  static constexpr unsigned MaxFrequency = 20000;

  std::vector<std::string> Command;
  std::string Output;
  /// If unset, the best that works.
  std::optional<SampleSource> Source;
  /// Fail rather than fall back on timer samples.
  bool NeedsBranches = false;
  /// For each second of a thread's CPU time.
  unsigned Frequency = DefaultFrequency;
  /// Print warnings only.
  bool Quiet = false;
};

/// Returns the program's wait status. Takes over this process's signals,
/// standard input and standard output, so the caller should then exit.
Expected<int> record(const RecordOptions &Options);

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_RECORDER_H
