//===- Workloads.h - The commands that train and time a group -------------===//

#ifndef LLVM_PGO_LOOP_WORKLOADS_H
#define LLVM_PGO_LOOP_WORKLOADS_H

#include "Support/Process.h"
#include <optional>

namespace llvm::pgo {

/// A TRAIN, TRAIN_TESTS or BENCHMARK command.
struct Workload {
  enum KindType { CTest, Other };
  KindType Kind = Other;
  /// Its TimeLimit is TIMEOUT.
  ProcessSpec Command;
  double StopAfter = 0;
};

struct Workloads {
  std::vector<Workload> Training;
  /// Whether the training commands may run side by side.
  bool InParallel = false;
  /// Samples for each second of CPU time, if the user has chosen a rate.
  unsigned SampleRate = 0;
  std::optional<Workload> Benchmark;
  /// The files of other targets that the commands use.
  std::vector<std::string> Programs;
  /// Further files and directories that training reads.
  std::vector<std::string> Depends;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_WORKLOADS_H
