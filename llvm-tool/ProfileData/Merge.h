//===- Merge.h - Summing profiles -----------------------------------------===//
//
// The bytes of a merged profile depend neither on the order of the inputs nor
// on the number of threads.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEDATA_MERGE_H
#define LLVM_PGO_PROFILEDATA_MERGE_H

#include "ProfileData/ProfileFiles.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <string>

namespace llvm::pgo {

struct WeightedFile {
  std::string Path;
  uint64_t Weight = 1;
};

/// How many inputs must be unreadable for a merge to fail.
enum class FailureMode { Any, All, Never };

/// What the two kinds of merge share.
struct MergeOptions {
  FailureMode FailOn = FailureMode::Any;
  /// New names of functions, by their old names.
  StringMap<std::string> Renames;
  /// Regular expressions for the functions to keep and to drop, or empty.
  std::string Keep;
  std::string Drop;
  /// Leave memory allocated, which saves time if the process is about to exit.
  bool DisableFree = false;
};

struct InstrMergeOptions : MergeOptions {
  bool Text = false;
  /// Leave out functions that never ran.
  bool Sparse = false;
  /// Leave out each record that has no count, even of a function that ran.
  bool DropsEmptyRecords = false;
  /// Write the indexed version that clang 19 to 21 read too.
  bool PreviousVersion = false;
  bool KeepVTableNames = false;
  /// 0 is one for each core.
  unsigned Threads = 0;
  uint64_t MaxTraces = 100;
  uint64_t MaxTraceLength = 10000;
  /// The file that describes the counters, for raw profiles that do not: in
  /// its debug information, or in its profile sections.
  std::string DebugInfoFile;
  std::string BinaryFile;
  unsigned MaxCorrelationWarnings = 5;

  /// For a profile that every clang that we drive reads.
  static InstrMergeOptions portable() {
    InstrMergeOptions Opts;
    Opts.PreviousVersion = true;
    return Opts;
  }
};

enum class SampleLayout { Unchanged, Nested, Flat };

struct SampleMergeOptions : MergeOptions {
  SampleWriteOptions Write;
  SampleLayout Layout = SampleLayout::Unchanged;
  /// Names to add to the list of the program's symbols.
  std::vector<std::string> Symbols;
  bool DropInputSymbols = false;
  bool MergeColdContexts = false;
  bool TrimColdContexts = false;
  unsigned ColdContextDepth = 1;
};

/// Sums raw, indexed and text profiles into the file \p Output. An empty input
/// is skipped, as a process that was killed leaves one.
Error mergeInstrProfiles(ArrayRef<WeightedFile> Inputs, StringRef Output,
                         const InstrMergeOptions &Opts = {});

/// Sums sample profiles into the file \p Output.
Error mergeSampleProfiles(ArrayRef<WeightedFile> Inputs, StringRef Output,
                          const SampleMergeOptions &Opts = {});

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_MERGE_H
