//===- Injection.h - Optimizing a project that has not been edited --------===//

#ifndef LLVM_PGO_BUILDERS_NESTED_INJECTION_H
#define LLVM_PGO_BUILDERS_NESTED_INJECTION_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace llvm::pgo {

struct InjectionOptions {
  std::string SourceDir;
  /// If it is empty, the preset's; or else build-pgo.
  std::string BinaryDir;
  /// The name of a configure preset.
  std::string Preset;
  std::string Generator;
  /// "name[:type]=value".
  std::vector<std::string> Definitions;
  std::vector<std::string> Targets;
  /// Suffixes, such as "report", whose <target>-pgo-<suffix> is built too.
  std::vector<std::string> MoreTargets;
  /// How many commands may run at once; 0 is one for each processor.
  unsigned Jobs = 0;
  /// The training command; or ctest's arguments, with TrainOnTests.
  std::vector<std::string> Command;
  bool TrainOnTests = false;
  std::vector<std::string> Benchmark;
  /// Further arguments of add_pgo_target, keywords and all.
  std::vector<std::string> Arguments;
};

/// Configures the project with a call of add_pgo_target put in, and builds the
/// targets. The build directory keeps that call for later builds.
Error buildWithInjection(InjectionOptions Opts);

} // namespace llvm::pgo

#endif // LLVM_PGO_BUILDERS_NESTED_INJECTION_H
