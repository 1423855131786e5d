//===- CounterFile.h - The file that a training build counts in -----------===//
//
// Counters.c maps this file and counts in it; Profile/CounterFiles.cpp reads
// it. It is scratch data, written and read by one version of llvm-pgo:
//
//   CounterFileHeader
//   CounterFileFunction[NumFunctions]
//   uint64_t[NumCounters]
//   CounterFileValue[NumValues]         an open-addressing hash table
//   char[NamesSize]                     the __llvm_prf_names section
//
// A raw profile cannot serve: its value data has no room to grow in place, and
// it cannot name a call target in another module.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_COUNTERFILE_H
#define LLVM_PGO_RUNTIME_COUNTERFILE_H

#include <stdint.h>

#define COUNTER_FILE_MAGIC 0x31746e636f677080
#define COUNTER_FILE_SUFFIX ".counts"

/// No program is likely to use this very set of flags, which lets a system call
/// filter tell the counter file from a program's own output.
#define COUNTER_FILE_OPEN_FLAGS                                                \
  (O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK)

enum { CounterFileValueKinds = 3 };

struct CounterFileHeader {
  uint64_t Magic;   ///< Written last: without it, nothing was counted.
  uint64_t Version; ///< __llvm_profile_raw_version, with its variant bits.
  uint64_t NumFunctions;
  uint64_t NumCounters;
  uint64_t NumValues;
  uint64_t NamesSize;
  uint64_t DroppedValues; ///< Calls that found the value table full.
  uint64_t Padding;
};

struct CounterFileFunction {
  uint64_t NameHash;
  uint64_t CFGHash;
  /// The entry point as a hash of the module's build ID plus an offset, which
  /// is the same in every process; 0 if the address is never taken.
  uint64_t Place;
  uint64_t FirstCounter;
  uint32_t NumCounters;
  uint16_t NumSites[CounterFileValueKinds];
  uint16_t Padding[3];
};

struct CounterFileValue {
  uint64_t Key; ///< A hash of the next three fields; 0 marks a free slot.
  uint32_t Function;
  uint32_t Site;  ///< Counted across all kinds.
  uint64_t Value; ///< A Place, or the size of a memory operation.
  uint64_t Count;
};

#endif // LLVM_PGO_RUNTIME_COUNTERFILE_H
