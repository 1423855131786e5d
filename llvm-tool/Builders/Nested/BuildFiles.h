//===- BuildFiles.h - What CMake generates for Ninja and Make -------------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_BUILDFILES_H
#define LLVM_PGO_BUILDERS_NESTED_BUILDFILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace llvm::pgo {

struct BuildWord {
  /// Without quotes and escapes.
  std::string Text;
  /// Where it starts in its line.
  size_t Offset = 0;
};

/// Splits a line of a rule, a command or a list of tests, as CMake writes them.
std::vector<BuildWord> splitBuildLine(StringRef Line);

/// The files with the rules and the commands of the build in \p Directory.
std::vector<std::string> listRuleFiles(StringRef Directory);

/// Calls \p Take for each absolute path in those rules, and for each file that
/// the compiler has read.
void listBuildInputs(StringRef Directory, function_ref<void(StringRef)> Take);

/// The words of the commands in \p File, a CTestTestfile.cmake.
std::vector<std::string> listTestWords(StringRef File);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_BUILDFILES_H
