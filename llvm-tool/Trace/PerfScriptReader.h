//===- PerfScriptReader.h - Reads the text that perf script prints --------===//

#ifndef LLVM_PGO_TRACE_PERFSCRIPTREADER_H
#define LLVM_PGO_TRACE_PERFSCRIPTREADER_H

#include "Trace/Recording.h"

namespace llvm::pgo {

Expected<std::unique_ptr<Recording>>
openPerfScript(std::unique_ptr<MemoryBuffer> Contents, unsigned Threads);

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_PERFSCRIPTREADER_H
