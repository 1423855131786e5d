//===- Process.h - Running other programs ---------------------------------===//
//
// sys::ExecuteAndWait cannot set a directory, follow output, run several
// programs at once or end a whole process tree, and the loop needs all four.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_SUPPORT_PROCESS_H
#define LLVM_PGO_SUPPORT_PROCESS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace llvm::pgo {

struct ProcessSpec {
  /// The program, looked up in PATH, and its arguments.
  std::vector<std::string> Args;
  /// Empty keeps ours.
  std::string Directory;
  /// Changes to the environment: "name=value" sets, and "name" removes.
  std::vector<std::string> Environment;
  /// Seconds after which the process group is sent SIGTERM; 0 is never. One
  /// that is still there after a grace period is killed.
  double TimeLimit = 0;
  /// Whether the program is only there to run another, as its child.
  bool IsWrapper = false;
  /// Runs in the child just before exec, so it must be async-signal-safe.
  std::function<void()> Prepare;
  /// Sees each line of standard output and standard error.
  std::function<void(StringRef)> OnLine;

  /// Sets TimeLimit, unless it is shorter already.
  void limitTo(double Seconds) {
    if (!TimeLimit || Seconds < TimeLimit)
      TimeLimit = Seconds;
  }
};

struct ProcessResult {
  /// As waitpid gives it.
  int Status = 0;
  bool ReachedTimeLimit = false;
  /// The last few thousand bytes of standard output and standard error.
  std::string Tail;
  double WallSeconds = 0;
  double CPUSeconds = 0;

  bool succeeded() const { return Status == 0 && !ReachedTimeLimit; }
  /// Such as "exited with status 3".
  std::string describe() const;
};

/// Children, each in its own process group with no standard input and no
/// terminal. None outlives the set, even if this process is killed. Only one
/// set may exist at a time, as it handles signals.
class ProcessSet {
public:
  using ResultCheck = function_ref<Error(size_t Index, const ProcessResult &)>;

  /// With \p AdoptOrphans, what the children leave running ends with the set
  /// too. Until then its output is still drained. A child that stays stopped is
  /// then continued, too.
  explicit ProcessSet(bool AdoptOrphans = false);
  ~ProcessSet();

  /// Runs \p Specs, up to \p Jobs at once, and returns their results in order.
  /// A program that fails is a result; one that cannot start, or Ctrl-C, is an
  /// error. \p Check sees each result at once, and may end the wait with an
  /// error of its own.
  Expected<std::vector<ProcessResult>> run(ArrayRef<ProcessSpec> Specs,
                                           unsigned Jobs = 1,
                                           ResultCheck Check = nullptr);

  /// Waits up to \p Seconds for the orphans to end. Only Ctrl-C is an error.
  Error waitForOrphans(double Seconds);

private:
  struct Child;

  Error start(const ProcessSpec &Spec);
  void waitForEvent(double Seconds);
  bool reap();
  void signalAll(int Signal);

  std::vector<std::unique_ptr<Child>> Children;
  const bool AdoptOrphans;
};

/// Whether Ctrl-C, or the like, has stopped a set.
bool wasInterrupted();

Expected<ProcessResult> runProcess(const ProcessSpec &Spec);

/// Replaces this process with the command \p Args, and so returns only an
/// error.
Error runInPlaceOfUs(ArrayRef<std::string> Args);

/// "<What> exited with status 3", with the command and the end of its output.
Error makeProcessError(const Twine &What, const ProcessSpec &Spec,
                       const ProcessResult &Result, const Twine &Remedy);

/// Runs \p Spec, and makes a failure the error that makeProcessError gives.
Error runOrFail(const Twine &What, const ProcessSpec &Spec,
                const Twine &Remedy = "");

/// \p Args as one line that a POSIX shell reads back as the same words.
std::string quoteCommand(ArrayRef<std::string> Args);

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_PROCESS_H
