//===- PerfFormat.h - The layout of perf.data -----------------------------===//
//
// What perf adds around the kernel's records, as Linux's
// tools/perf/Documentation/perf.data-file-format.txt specifies it. The kernel's
// own structures and constants come from <linux/perf_event.h>.
//
//   file form:  FileHeader, attributes, records, one FileSection a feature
//   pipe form:  the first 16 bytes of FileHeader, then records only
//
// Everything is in the byte order of the recording machine.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_TRACE_PERFFORMAT_H
#define LLVM_PGO_TRACE_PERFFORMAT_H

#include <cstdint>
#include <linux/perf_event.h>

namespace llvm::pgo::perf {

/// "PERFILE2", read as a little-endian number.
constexpr uint64_t Magic = 0x32454c4946524550;

struct FileSection {
  uint64_t Offset;
  uint64_t Size;
};

struct FileHeader {
  uint64_t Magic;
  /// Of this header; PipeHeaderSize in the pipe form.
  uint64_t Size;
  /// Of one entry of Attrs: a perf_event_attr, then a FileSection that locates
  /// the event's 64-bit IDs.
  uint64_t AttrSize;
  FileSection Attrs;
  /// The records. perf leaves the size 0 until it has finished.
  FileSection Data;
  FileSection EventTypes;
  /// A bit for each Feature. Their FileSections follow Data, in bit order.
  uint64_t Features[4];
};
static_assert(sizeof(FileHeader) == 104);

constexpr uint64_t PipeHeaderSize = 16;

enum Feature : unsigned {
  FeatureBuildID = 2,
  FeatureArch = 6,
  FeatureEventDesc = 12,
  FeatureBranchStack = 15,
  FeatureDirFormat = 24,
  FeatureCompressed = 27,
};

/// The types of the records that perf makes up itself.
enum UserRecord : uint32_t {
  FirstUserRecord = 64,
  /// A perf_event_attr, then the event's IDs.
  RecordHeaderAttr = 64,
  /// A 32-bit size; that many bytes, rounded up to 8, follow the record.
  RecordHeaderTracingData = 66,
  RecordHeaderBuildID = 67,
  /// No later record is older than those before the previous
  /// RecordFinishedRound.
  RecordFinishedRound = 68,
  /// A 64-bit size; that many bytes follow the record.
  RecordAuxTrace = 71,
  /// The next piece of one zstd stream of records.
  RecordCompressed = 81,
  /// The same after a 64-bit size, and padded.
  RecordCompressed2 = 83,
};

// The fixed parts of records, after their perf_event_header. A name that
// follows ends in a null byte and is padded to 8 bytes.

/// PERF_RECORD_MMAP; the path follows.
struct Mmap {
  uint32_t Pid, Tid;
  uint64_t Address, Size, FileOffset;
};

/// PERF_RECORD_MMAP2; the path follows.
struct Mmap2 : Mmap {
  struct InodeFields {
    uint32_t Major, Minor;
    uint64_t Number, Generation;
  };
  struct BuildIDFields {
    uint8_t Size;
    uint8_t Reserved[3];
    uint8_t Bytes[20];
  };
  union {
    InodeFields Inode;
    /// If the header has PERF_RECORD_MISC_MMAP_BUILD_ID.
    BuildIDFields BuildID;
  };
  uint32_t Protection, Flags;
};
static_assert(sizeof(Mmap2) == 64);

/// PERF_RECORD_COMM; the command's name follows.
struct Comm {
  uint32_t Pid, Tid;
};

/// PERF_RECORD_FORK and PERF_RECORD_EXIT.
struct Task {
  uint32_t Pid, ParentPid, Tid, ParentTid;
  uint64_t Time;
};

/// PERF_RECORD_LOST.
struct Lost {
  uint64_t ID, Count;
};

/// RecordHeaderBuildID, and each entry of FeatureBuildID; the path follows.
struct BuildIDEntry {
  int32_t Pid;
  uint8_t Bytes[20];
  /// Valid if the header has MiscBuildIDSize.
  uint8_t Size;
  uint8_t Reserved[3];
};
static_assert(sizeof(BuildIDEntry) == 28);

constexpr uint16_t MiscBuildIDSize = 1 << 15;

} // namespace llvm::pgo::perf

#endif // LLVM_PGO_TRACE_PERFFORMAT_H
