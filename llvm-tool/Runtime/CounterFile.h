//===- CounterFile.h - The file that a training build counts in -----------===//
//
// Counters.c maps this file and counts in it; ProfileData/CounterFiles.cpp
// reads it. It is scratch data, written and read by one version of llvm-pgo:
//
//   CounterFileHeader
//   CounterFileFunction[NumFunctions]
//   uint64_t[NumCounters]               the live counters
//   CounterFileValue[NumValues]         an open-addressing hash table
//   uint64_t[NumCounters + NumValues]   the kept counts, out of a reset's reach
//   char[NamesSize]                     the __llvm_prf_names section
//   uint64_t[NumBlocks][BlockLength]    at BlocksOffset: each thread's share of
//                                       the counters, and of the hot values
//
// A count is the sum of its live part, its part in each block and its kept
// part. The first two may wrap around: only its thread writes to a block, so a
// reset makes up for it in the live part.
//
// A raw profile cannot serve: its value data has no room to grow in place, and
// it cannot name a call target in another module.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERFILE_H
#define LLVM_PGO_RUNTIME_COUNTERFILE_H

#include <stdint.h>

#define COUNTER_FILE_MAGIC 0x33746e636f677080
#define COUNTER_FILE_SUFFIX ".counts"

/// No program is likely to use these very values, which lets a system call
/// filter tell the counter file from a program's own output.
#define COUNTER_FILE_OPEN_FLAGS                                                \
  (O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK)
#define COUNTER_FILE_MODE 0100644

/// A process that cannot count leaves an empty file, which even a full disk has
/// room for. Its name is this prefix, the cause and COUNTER_FILE_SUFFIX. The
/// cause is an errno or a CounterLoss, in hexadecimal.
#define COUNTER_LOSS_PREFIX "lost-"

enum CounterLoss {
  CounterLossNoSections = 0x1000,
  CounterLossVersion,
  CounterLossSharedReset
};

/// Shared memory stands in for the files of a directory that is out of reach.
/// The high bits of its keys come from a hash of the directory's path. The key
/// with no low bit set is the gate: while it exists, the counts are awaited.
#define COUNTER_SEGMENT_SLOTS 0xffff
#define COUNTER_SEGMENT_GATE(Hash) ((int)((Hash) & 0x3fff0000) | 0x40000000)

/// Each copy of the runtime in a module has one record in this section.
#define COUNTER_COPIES_SECTION "__llvm_pgo_copies"

enum { CounterFileValueKinds = 3, CounterFileMaxBlocks = 128 };

struct CounterFileHeader {
  uint64_t Magic;   ///< Written last: without it, nothing was counted.
  uint64_t Version; ///< __llvm_profile_raw_version, with its variant bits.
  uint64_t NumFunctions;
  uint64_t NumCounters;
  uint64_t NumValues;
  uint64_t NamesSize;
  uint64_t Module;        ///< Tells the segments of a directory apart.
  uint64_t Directory;     ///< The hash of the directory's path.
  uint64_t DroppedValues; ///< Calls that found the value table full.
  uint32_t Resets;        ///< The module's code can reset or dump its counts.
  uint32_t Dumped;        ///< The live counts came after a dump, and are void.
  uint64_t BlocksOffset;
  uint32_t BlockLength;
  uint32_t NumBlocks;
  uint32_t UsedBlocks;   ///< The others have never been written.
  uint32_t NumHotValues; ///< How many have asked for a place in the blocks.
  uint8_t IsBlockTaken[CounterFileMaxBlocks];
};

struct CounterFileFunction {
  uint64_t NameHash;
  uint64_t CFGHash;
  /// Copies of one inline function may share their counters.
  uint64_t FirstCounter;
  uint32_t NumCounters;
  uint16_t NumSites[CounterFileValueKinds];
  uint16_t Padding[3];
};

/// A CounterFileFunction with this CFGHash stands for a loop, and its NameHash
/// is the loop's key. Counter N tells how often the loop ended after going back
/// N times, and the last also takes all larger numbers.
#define COUNTER_LOOP_HASH 0x706f6f6c
enum { CounterFileLoopCounters = 18 };

/// In a profile, the record of a loop has the same hash. Its name is this
/// prefix and the key in decimal. Its only counter is 0, and its numbers are
/// the values of one size site, which merge as they should and make nothing
/// look hot.
#define COUNTER_LOOP_PREFIX "llvm-pgo.loop."

struct CounterFileValue {
  uint64_t Key; ///< A hash of the next three fields; 0 marks a free slot.
  uint32_t Function;
  uint32_t Site; ///< Counted across all kinds.
  /// The size of a memory operation, or the NameHash of a call's target, which
  /// is 0 outside the instrumented code.
  uint64_t Value;
  uint64_t Count;
  uint64_t Place; ///< Its index in each block, or 0 if it has none.
};

/// Whether the blocks of a file of \p Size bytes can be read.
static inline int hasWholeBlocks(const struct CounterFileHeader *Header,
                                 uint64_t Size) {
  return !Header->UsedBlocks ||
         (Header->BlocksOffset <= Size && !(Header->BlocksOffset & 7) &&
          (uint64_t)Header->UsedBlocks * Header->BlockLength <=
              (Size - Header->BlocksOffset) / sizeof(uint64_t));
}

/// What the blocks hold of the counter \p Index.
static inline uint64_t counterInBlocks(const struct CounterFileHeader *Header,
                                       uint64_t Index) {
  const volatile uint64_t *Blocks =
      (const uint64_t *)((const char *)Header + Header->BlocksOffset);
  uint64_t Sum = 0, Length = Header->BlockLength;
  for (uint64_t I = 0; Index < Length && I != Header->UsedBlocks; ++I)
    Sum += Blocks[I * Length + Index];
  return Sum;
}

static inline uint64_t valueInBlocks(const struct CounterFileHeader *Header,
                                     const struct CounterFileValue *Value) {
  return Value->Place ? counterInBlocks(Header, Value->Place) : 0;
}

#endif // LLVM_PGO_RUNTIME_COUNTERFILE_H
