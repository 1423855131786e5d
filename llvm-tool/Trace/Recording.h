//===- Recording.h - The events and samples of a perf recording -----------===//
//
// A recording is read twice. Opening it collects the few events that change
// address spaces, wherever in the file they are. The samples can then be read
// in any order, by many threads, and none has to be kept.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_TRACE_RECORDING_H
#define LLVM_PGO_TRACE_RECORDING_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <atomic>

namespace llvm::pgo {

/// That of the kernel's own mappings.
constexpr int32_t KernelPid = -1;
/// That of a sample that names no process.
constexpr int32_t UnknownPid = -2;

struct ProcessEvent {
  enum KindType { Map, Fork, Exec } Kind = Map;
  int32_t Pid = UnknownPid;
  /// Comparable with the times of samples. If the recording has no clock, both
  /// are positions in it.
  uint64_t Time = 0;

  /// Of a Fork.
  int32_t ParentPid = UnknownPid;

  /// The rest is of a Map.
  bool Executable = true;
  uint64_t Address = 0, Size = 0, FileOffset = 0;
  std::string Path;
  /// Empty if not recorded. perf may have cut or padded it to 20 bytes.
  SmallVector<uint8_t, 20> BuildID;
};

/// Laid out as the kernel's perf_branch_entry, so that it is used in place.
struct BranchRecord {
  support::ulittle64_t From, To, Flags;
};

/// Addresses are run-time ones. The arrays last only as long as the visit.
struct Sample {
  int32_t Pid = UnknownPid, Tid = UnknownPid;
  uint64_t Time = 0;
  /// How many equal samples this stands for.
  uint64_t Count = 1;
  uint64_t IP = 0;
  /// The IP, then return addresses. Of a sample taken in the kernel, the user's
  /// frames are in Stack and those above them in KernelStack.
  ArrayRef<support::ulittle64_t> Stack, KernelStack;
  /// The file of each entry of Stack, if the text names them.
  ArrayRef<StringRef> StackFiles;
  /// The newest first.
  ArrayRef<BranchRecord> Branches;
  /// Whether it is of an event other than the one that the profile is made of.
  bool OfOtherEvent = false;
};

class Recording {
public:
  virtual ~Recording() = default;

  /// \p Thread is below the number of threads, and no two use it at once.
  using SampleVisitor = function_ref<void(unsigned Thread, const Sample &)>;
  virtual void forEachSample(unsigned Threads, SampleVisitor Visit) = 0;

  StringRef path() const { return Contents->getBufferIdentifier(); }

  /// In the order of the file.
  std::vector<ProcessEvent> Events;
  bool IsText = false;
  /// Text without samples does not tell what they would hold.
  bool IsEmptyText = false;
  bool HasBranches = false;
  bool HasStacks = false;
  /// Some releases of 'perf script' print a stack entry as its offset in the
  /// file that holds it. So then is Sample::IP.
  bool StacksHoldOffsets = false;
  /// Whether the end is missing, as when perf is killed.
  bool IsCutShort = false;
  /// What the kernel reports having thrown away.
  uint64_t DroppedSamples = 0;
  /// Samples that could not be parsed; final after forEachSample.
  std::atomic<uint64_t> MalformedSamples = 0;

protected:
  /// The unit of work for a thread, and of the memory that it needs.
  static constexpr size_t BlockSize = 1 << 20;

  explicit Recording(std::unique_ptr<MemoryBuffer> Contents)
      : Contents(std::move(Contents)) {}

  /// Lets the system take back the pages of \p Part, which stays readable.
  void release(StringRef Part) const;

  /// Runs \p Work for each number below \p Count on up to \p Threads threads.
  static void runJobs(size_t Count, unsigned Threads,
                      function_ref<void(unsigned Thread, size_t Job)> Work);

  std::unique_ptr<MemoryBuffer> Contents;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_RECORDING_H
