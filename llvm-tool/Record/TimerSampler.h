//===- TimerSampler.h - Timer samples, taken by the kernel ----------------===//

#ifndef LLVM_PGO_RECORD_TIMERSAMPLER_H
#define LLVM_PGO_RECORD_TIMERSAMPLER_H

#include "Record/Coverage.h"
#include "Trace/PerfDataWriter.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <linux/perf_event.h>
#include <map>
#include <set>

namespace llvm::pgo {

/// Samples a process and its descendants from outside, from its next exec on.
///
/// Beside bursts, it covers the programs and threads that have none. Which
/// those are is known only some time after they start, so records are held
/// back.
class TimerSampler {
public:
  /// \p Period is in nanoseconds of CPU time.
  Error attach(int Pid, uint64_t Period);
  ~TimerSampler();

  /// Takes the kernel's records, up to now.
  void collect();

  /// Leaves out what has bursts, and takes up what no longer has.
  void apply(const CoverageChange &Change);

  /// Writes what has been collected, but for the last \p Delay nanoseconds.
  void write(PerfDataWriter &Writer, uint64_t Delay);

  uint64_t numLost() const { return NumLost; }
  /// The programs that have samples in the file, by why they had no bursts.
  using ProgramsByCause = std::map<sampler::Obstacle, std::set<std::string>>;
  const ProgramsByCause &sampledPrograms() const { return Sampled; }

private:
  struct Record;
  /// The latest mapping of a file at each address.
  using MappingRecords = std::map<uint64_t, Record>;

  /// One exec, and the processes forked from it; or a part of one that has been
  /// taken up.
  struct Image {
    std::string Name;
    sampler::Obstacle Cause = sampler::Obstacle::NoSampler;
    /// What was left out before it was taken up, and has yet to be written.
    std::shared_ptr<const MappingRecords> Missed;
    bool Excluded = false;
  };

  struct Process {
    std::shared_ptr<Image> In = std::make_shared<Image>();
    /// For its threads that the sampler does not know of.
    std::shared_ptr<Image> Strays;
    /// Shared until it changes.
    std::shared_ptr<MappingRecords> Mappings;
  };

  struct Record {
    PerfDataWriter::Stamp At;
    /// As the kernel wrote it; empty for a Change.
    std::vector<uint64_t> Words;
    std::optional<CoverageChange> Change;
    std::shared_ptr<Image> In;
  };

  static bool isEarlier(const Record &A, const Record &B) {
    return A.At.Time < B.At.Time;
  }

  void readRing(perf_event_mmap_page &Ring);
  void findImage(Record &R);
  void follow(const CoverageChange &Change, Process &P);
  void follow(Record &R, Process &P);
  void catchUp(const Record &R, PerfDataWriter &Writer);
  void writeRecord(const Record &R, PerfDataWriter &Writer);
  ArrayRef<uint8_t> buildIDOf(StringRef Path, uint64_t Inode);

  std::vector<perf_event_mmap_page *> Rings;
  size_t MappingSize = 0;
  /// Every record from before this time has been collected.
  uint64_t Horizon = 0;
  std::vector<Record> Unsorted;
  std::deque<Record> Held;
  DenseMap<uint64_t, Process> Processes;
  /// The number of samples in each thread that has not had a burst.
  DenseMap<uint64_t, unsigned> Unannounced;
  std::map<std::pair<std::string, uint64_t>, SmallVector<uint8_t, 20>> BuildIDs;
  ProgramsByCause Sampled;
  uint64_t NumLost = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_TIMERSAMPLER_H
