//===- Coverage.h - Where the sampler says that it runs -------------------===//

#ifndef LLVM_PGO_RECORD_COVERAGE_H
#define LLVM_PGO_RECORD_COVERAGE_H

#include "Runtime/Sampler/Channel.h"
#include "Trace/PerfDataWriter.h"

namespace llvm::pgo {

/// Tells the timer which of its samples bursts make needless.
struct CoverageChange {
  enum Event {
    /// The sampler has been in the program since its exec.
    Program,
    /// The thread has bursts.
    Thread,
    /// The process and its later forks have no more.
    Withdrawal
  };

  PerfDataWriter::Stamp At;
  Event Kind;
  sampler::Obstacle Cause = sampler::Obstacle::NoSampler;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_COVERAGE_H
