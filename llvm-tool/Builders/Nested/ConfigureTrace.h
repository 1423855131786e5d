//===- ConfigureTrace.h - The paths that CMake code names -----------------===//
//
// A project may read files outside its source directory, and only its code says
// which. CMake's trace has every argument of every command, expanded.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_CONFIGURETRACE_H
#define LLVM_PGO_BUILDERS_NESTED_CONFIGURETRACE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace llvm::pgo {

enum class PathUse {
  Other,
  /// CMake reads it, or asks whether it is there.
  Read,
  /// The compiler looks for headers below it.
  Searched,
  /// A custom command gets it, and may write to it.
  InCommand,
  /// Files are gathered from it, at any depth.
  Gathered,
};

/// The options that have CMake write a trace to \p File.
std::vector<std::string> traceOptions(StringRef File);

/// Calls \p Take for the paths in the trace that start with \p Prefix, or that
/// lead up from a directory that does.
void readTrace(StringRef File, StringRef Prefix,
               function_ref<void(StringRef Path, PathUse)> Take);

/// Calls \p Take for such paths in a line of a compiler's or CMake's messages.
void findPathsInMessage(StringRef Line, StringRef Prefix,
                        function_ref<void(StringRef Path)> Take);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_CONFIGURETRACE_H
