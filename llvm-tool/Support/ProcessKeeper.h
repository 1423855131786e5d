//===- ProcessKeeper.h - The process between us and a command -------------===//
//
// We can do nothing about our own SIGKILL, and the kernel tells only our direct
// children of it. So each command is the child of a keeper: a fork of ours, in
// a session of its own, that ends the command and what it started once we are
// gone.
//
//   llvm-pgo -- keeper -- command, the leader of a process group
//                     `-- the command's orphans
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_SUPPORT_PROCESSKEEPER_H
#define LLVM_PGO_SUPPORT_PROCESSKEEPER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <sys/types.h>

namespace llvm::pgo {

class ProcessKeeper {
public:
  struct Ending {
    /// As waitpid gives it.
    int Status;
    double WallSeconds, CPUSeconds;
  };

  /// How long a command has to answer SIGTERM.
  static constexpr double GraceSeconds = 10;

  ProcessKeeper() = default;
  ProcessKeeper(const ProcessKeeper &) = delete;
  ~ProcessKeeper();

  /// Starts a keeper, which the caller has to reap. \p Exec runs in the
  /// command's process, and returns only if it fails, with errno set. The
  /// keeper then closes \p CommandFiles. With \p AdoptOrphans it stays until
  /// the last of the command's descendants has ended.
  std::error_code start(function_ref<void()> Exec, ArrayRef<int> CommandFiles,
                        bool AdoptOrphans);

  /// The ID of the command, and of its process group.
  pid_t command() const { return Command; }
  /// A file that can be read once the command has ended.
  int reportFile() const { return Report; }
  /// How the command has ended, if it has. This gives that only once.
  std::optional<Ending> takeEnding();

private:
  pid_t Command = 0;
  int Report = -1;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_PROCESSKEEPER_H
