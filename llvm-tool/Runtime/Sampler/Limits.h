//===- Limits.h - The program's limits on memory --------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_LIMITS_H
#define LLVM_PGO_RUNTIME_SAMPLER_LIMITS_H

#include <sys/resource.h>

namespace llvm::pgo::sampler {

/// The system call prlimit64, as the program is to see it.
long exchangeLimit(int Pid, int Resource, const rlimit *New, rlimit *Old);

/// While one of these lives, a new program inherits the limits that this one
/// has asked for.
class ExactLimits {
public:
  /// A hard limit may never rise again, so it is lowered only for an exec.
  explicit ExactLimits(bool ForExec);
  ~ExactLimits();

private:
  bool Lowered[2] = {};
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_LIMITS_H
