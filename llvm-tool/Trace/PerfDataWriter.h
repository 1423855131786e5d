//===- PerfDataWriter.h - Writes perf.data as events arrive ---------------===//

#ifndef LLVM_PGO_TRACE_PERFDATAWRITER_H
#define LLVM_PGO_TRACE_PERFDATAWRITER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>

namespace llvm::pgo {

/// The file is valid at every moment, so a recording survives the death of its
/// writer, and a full disk.
class PerfDataWriter {
public:
  /// Where and when an event took place.
  struct Stamp {
    uint32_t Pid, Tid;
    uint64_t Time;
  };

  struct Mapping {
    uint64_t Address, Size, FileOffset;
    StringRef Path;
    ArrayRef<uint8_t> BuildID;
  };

  /// Makes a file that only its owner can read. It replaces \p Path at publish.
  static Expected<std::unique_ptr<PerfDataWriter>>
  create(StringRef Path, uint64_t Period, bool HasBranches);
  ~PerfDataWriter();

  Error publish();

  void addName(Stamp At, StringRef Name, bool IsExec);
  void addFork(Stamp At, uint32_t ParentPid, uint32_t ParentTid);
  void addExit(Stamp At, uint32_t ParentPid, uint32_t ParentTid);
  void addMapping(Stamp At, const Mapping &Map);
  void addLost(Stamp At, uint64_t Count);

  /// \p Frames start with the sampled instruction. \p Branches are pairs of
  /// source and target, newest first.
  void addSample(Stamp At, ArrayRef<uint64_t> Frames,
                 ArrayRef<uint64_t> Branches);

  /// After a failure, the file keeps what it has and takes no more.
  void flush();
  bool hasFailed() const { return bool(Failure); }

  /// Adds the build IDs, and returns the first failure to write.
  Error finish();

  /// The samples that have reached the file.
  uint64_t numSamples() const { return NumSamples; }

private:
  PerfDataWriter(StringRef Path, bool HasBranches)
      : Path(Path), HasBranches(HasBranches) {}

  template <typename Body>
  void addRecord(uint32_t Type, uint16_t Misc, Stamp At, const Body &Fields,
                 std::optional<StringRef> Name = std::nullopt);
  size_t writeAt(uint64_t Offset, StringRef Bytes);
  void writeHeader(uint64_t Features);

  std::string Path, TemporaryPath;
  bool HasBranches;
  int FD = -1;
  /// Whole records that have yet to be written.
  std::string Pending;
  uint64_t DataSize = 0, NumSamples = 0;
  std::error_code Failure;
  /// The entries of the build ID table, by path and ID.
  std::map<std::string, std::string> BuildIDs;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_TRACE_PERFDATAWRITER_H
