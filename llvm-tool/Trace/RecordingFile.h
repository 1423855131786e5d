//===- RecordingFile.h - Opens a recording of either format ---------------===//

#ifndef LLVM_PGO_TRACE_RECORDINGFILE_H
#define LLVM_PGO_TRACE_RECORDINGFILE_H

#include "Trace/Recording.h"

namespace llvm::pgo {

/// Opens a perf.data file, or else the text that 'perf script' prints.
Expected<std::unique_ptr<Recording>> openRecording(StringRef Path,
                                                   unsigned Threads = 1);
Expected<std::unique_ptr<Recording>>
openRecording(std::unique_ptr<MemoryBuffer> Contents, unsigned Threads = 1);

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_RECORDINGFILE_H
