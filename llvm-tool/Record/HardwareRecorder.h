//===- HardwareRecorder.h - Branch records, through perf ------------------===//

#ifndef LLVM_PGO_RECORD_HARDWARERECORDER_H
#define LLVM_PGO_RECORD_HARDWARERECORDER_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

/// Runs `perf record` beside the program, not around it: perf would end the
/// program on a signal or a full disk, and would lose its status.
class HardwareRecorder {
public:
  /// Returns once perf is sampling \p Pid and its descendants.
  Error attach(int Pid, unsigned Frequency, StringRef Output);
  Error finish();
  ~HardwareRecorder() { consumeError(finish()); }

private:
  int PerfPid = -1;
  /// A socket for perf's commands and its answers.
  int Control = -1;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_HARDWARERECORDER_H
