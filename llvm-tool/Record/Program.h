//===- Program.h - Runs the program that is recorded ----------------------===//

#ifndef LLVM_PGO_RECORD_PROGRAM_H
#define LLVM_PGO_RECORD_PROGRAM_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <csignal>
#include <optional>
#include <string>

namespace llvm::pgo {

/// A child that starts with this process's streams, signal mask and ignored
/// signals. From then on this process outlives it: a signal that would end this
/// one goes to the child instead.
class Program {
public:
  using Environment = std::vector<std::pair<std::string, std::string>>;

  /// Makes the process, which waits for start. \p Changes are set in its
  /// environment.
  Error prepare(StringRef Path, ArrayRef<std::string> Arguments,
                const Environment &Changes);
  int pid() const { return Pid; }
  Error start();

  /// Returns the wait status, if the program ends within \p Timeout.
  std::optional<int> wait(std::chrono::microseconds Timeout);

  ~Program();

private:
  Error startWitness();
  bool wasSentToGroup(int Signal) const;

  std::string Path;
  int Pid = -1, WitnessPid = -1;
  /// Sockets to the two.
  int Control = -1, Witness = -1;
  sigset_t Awaited;
};

/// Ends this process as the one with the wait status \p Status ended.
[[noreturn]] void exitLike(int Status);

} // namespace llvm::pgo

#endif // LLVM_PGO_RECORD_PROGRAM_H
