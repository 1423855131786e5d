//===- PerfDataReader.h - Reads perf.data ---------------------------------===//

#ifndef LLVM_PGO_TRACE_PERFDATAREADER_H
#define LLVM_PGO_TRACE_PERFDATAREADER_H

#include "Trace/Recording.h"

namespace llvm::pgo {

Expected<std::unique_ptr<Recording>>
openPerfData(std::unique_ptr<MemoryBuffer> Contents);

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_PERFDATAREADER_H
