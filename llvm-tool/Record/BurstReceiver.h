//===- BurstReceiver.h - Takes in what the sampler sends ------------------===//

#ifndef LLVM_PGO_RECORD_BURSTRECEIVER_H
#define LLVM_PGO_RECORD_BURSTRECEIVER_H

#include "Record/Coverage.h"
#include "Record/Program.h"
#include "Trace/PerfDataWriter.h"

namespace llvm::pgo {

class BurstReceiver {
public:
  /// \p Period is in nanoseconds of CPU time.
  Error open(uint64_t Period);
  ~BurstReceiver();

  /// What makes a program load the sampler and find this receiver.
  Program::Environment environment() const;

  /// Writes the messages that have arrived. Returns what they say of where the
  /// sampler runs.
  std::vector<CoverageChange> drain(PerfDataWriter &Writer);

  /// Stops the samplers, in processes that live on.
  void close();

  uint64_t numBursts() const;
  uint64_t numUntraced() const;
  uint64_t numLost() const;

private:
  void reclaimAbandonedSlots();

  sampler::Channel *Shared = nullptr;
  int SegmentID = -1;
  uint64_t Token = 0;
  std::string Directory;
  int DirectoryFD = -1;
  /// The ticket that each unfinished slot had when it was last looked at.
  std::map<unsigned, uint64_t> Unfinished;
  std::chrono::steady_clock::time_point LastReclaimed;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_BURSTRECEIVER_H
