//===- XRayReader.h - XRay traces as a stream of events -------------------===//

#ifndef LLVM_PGO_TRACE_XRAYREADER_H
#define LLVM_PGO_TRACE_XRAYREADER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm {
class MemoryBuffer;
} // namespace llvm

namespace llvm::pgo {

struct XRayEvent {
  uint64_t Time;
  /// The object's number in the top 8 bits, then the function's.
  uint32_t Function;
  bool IsExit;
};

struct XRayThread {
  uint32_t Pid, Tid;

  bool operator<(XRayThread Other) const {
    return std::pair(Pid, Tid) < std::pair(Other.Pid, Other.Tid);
  }
};

struct XRayTraceInfo {
  /// Ticks a second, or 0 if the trace does not say.
  uint64_t Frequency = 0;
  /// Whether the oldest events may have been overwritten.
  bool IsFlightRecorder = false;
};

/// Whether \p Contents starts like a binary or a YAML trace.
bool isXRayTrace(StringRef Contents);

/// Hands the entries and exits of a basic-mode, flight-recorder or YAML trace
/// to \p Sink, in batches. Each thread's are in order; threads interleave
/// freely. A binary trace is never resident as a whole.
Expected<XRayTraceInfo>
readXRayTrace(const MemoryBuffer &File,
              function_ref<void(XRayThread, ArrayRef<XRayEvent>)> Sink);

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_XRAYREADER_H
