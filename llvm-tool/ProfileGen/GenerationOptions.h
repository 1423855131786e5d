//===- GenerationOptions.h - How counts become a sample profile -----------===//

#ifndef LLVM_PGO_PROFILEGEN_GENERATIONOPTIONS_H
#define LLVM_PGO_PROFILEGEN_GENERATIONOPTIONS_H

#include <cstddef>
#include <cstdint>
#include <optional>

namespace llvm::pgo {

/// Thresholds are sizes in bytes of machine code.
struct PreInlineOptions {
  /// Else a function's size is the number of lines in its profile.
  bool UseCodeSize = true;
  /// Inline just what the profiled build inlined.
  bool Replay = false;
  unsigned HotThreshold = 1500;
  unsigned ColdThreshold = 0;
  /// Multiplies the threshold for a call that the profiled build inlined.
  unsigned PreviousInliningBonus = 100;
  /// A function may grow by this factor, within these sizes.
  unsigned GrowthLimit = 12;
  unsigned MinSizeLimit = 100;
  unsigned MaxSizeLimit = 50000;
  /// Order the functions of a cycle by how hot their calls are.
  bool SortCycles = true;
};

/// The defaults are those of llvm-profgen.
struct GenerationOptions {
  /// Give lines a count of 0 even in functions that have no samples.
  bool ZeroAllFunctions = false;
  /// Make a function's total the sum of its lines.
  bool SumTotals = false;
  bool TrimCold = false;
  bool MarkPreInlined = false;
  /// In parts per million of all counts.
  unsigned DensityCutoff = 990000;
  double WantedDensity = 50;

  /// The rest is for context-sensitive profiles.
  size_t MaxRecursionCycle = SIZE_MAX;
  /// In frames, inlined ones included, and in real calls.
  size_t MaxContextDepth = SIZE_MAX;
  size_t MaxCallDepth = SIZE_MAX;
  bool InferTailCalls = true;
  unsigned MaxTailCalls = UINT32_MAX;
  bool PreInline = true;
  PreInlineOptions PreInliner;
  /// By default, done only without the pre-inliner.
  std::optional<bool> MergeColdContexts;
  unsigned ColdContextDepth = 1;
  bool Nest = true;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEGEN_GENERATIONOPTIONS_H
