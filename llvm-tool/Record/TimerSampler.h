//===- TimerSampler.h - Timer samples, taken by the kernel ----------------===//

#ifndef LLVM_PGO_RECORD_TIMERSAMPLER_H
#define LLVM_PGO_RECORD_TIMERSAMPLER_H

#include "Trace/PerfDataWriter.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <linux/perf_event.h>
#include <set>

namespace llvm::pgo {

/// Samples a process and its descendants from outside, from its next exec on.
///
/// Beside bursts, it covers the programs that the sampler is not in. Which
/// those are is known only some time after their exec, so records are held
/// back.
class TimerSampler {
public:
  /// \p Period is in nanoseconds of CPU time.
  Error attach(int Pid, uint64_t Period);
  ~TimerSampler();

  /// Takes the kernel's records, up to now.
  void collect();

  /// Leaves out the program that was running at \p At, and its forks.
  void exclude(PerfDataWriter::Stamp At);

  /// Writes what has been collected, but for the last \p Delay nanoseconds.
  void write(PerfDataWriter &Writer, uint64_t Delay);

  uint64_t numLost() const { return NumLost; }
  /// The programs that have samples in the file.
  const std::set<std::string> &sampledPrograms() const { return Sampled; }

private:
  /// One exec, and the processes forked from it.
  struct Image {
    std::string Name;
    bool Excluded = false;
  };

  struct Record {
    PerfDataWriter::Stamp At;
    /// As the kernel wrote it; empty for an exclusion.
    std::vector<uint64_t> Words;
    std::shared_ptr<Image> In;
  };

  void readRing(perf_event_mmap_page &Ring);
  void findImage(Record &R);
  void writeRecord(const Record &R, PerfDataWriter &Writer);
  ArrayRef<uint8_t> buildIDOf(StringRef Path, uint64_t Inode);

  std::vector<perf_event_mmap_page *> Rings;
  size_t MappingSize = 0;
  /// Every record from before this time has been collected.
  uint64_t Horizon = 0;
  std::vector<Record> Unsorted;
  std::deque<Record> Held;
  DenseMap<uint64_t, std::shared_ptr<Image>> Images;
  std::map<std::pair<std::string, uint64_t>, SmallVector<uint8_t, 20>> BuildIDs;
  std::set<std::string> Sampled;
  uint64_t NumLost = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_TIMERSAMPLER_H
