//===- HardwareRecorder.cpp - Branch records, through perf ----------------===//

#include "Record/HardwareRecorder.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include <csignal>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

static Error perfFailed() {
  return makeError("'perf record' failed",
                   "pass --source=bursts to record without it");
}

Error HardwareRecorder::attach(int Pid, unsigned Frequency, StringRef Output) {
  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends))
    return makeError("cannot start perf: " + sys::StrError());
  Control = Ends[0];

  // Readers ignore periods, so it must be a fixed one. This gives about
  // Frequency samples a second for each 250 million branches.
  unsigned Period = 250000000 / Frequency | 1;
  std::string Words[] = {"perf",
                         "record",
                         "--quiet",
                         "--event=branches:uP",
                         "--count=" + utostr(Period),
                         "--branch-filter=any,u",
                         "--call-graph=fp",
                         "--no-buildid-cache",
                         "--delay=-1",
                         "--control=fd:" + itostr(Ends[1]) + "," +
                             itostr(Ends[1]),
                         "--pid=" + itostr(Pid),
                         "--output=" + Output.str()};
  PerfPid = fork();
  if (PerfPid == 0) {
    setpgid(0, 0); // Signals for the program are not for perf.
    prctl(PR_SET_PDEATHSIG, SIGINT);
    sigset_t None;
    sigemptyset(&None);
    sigprocmask(SIG_SETMASK, &None, nullptr);
    fcntl(Ends[1], F_SETFD, 0);
    char *Arguments[std::size(Words) + 1] = {};
    transform(Words, Arguments, [](std::string &Word) { return Word.data(); });
    execvp(Arguments[0], Arguments);
    _exit(1);
  }
  close(Ends[1]);

  StringRef Command = "enable\n";
  char Answer[8];
  if (send(Control, Command.data(), Command.size(), MSG_NOSIGNAL) < 0 ||
      sys::RetryAfterSignal(-1, read, Control, &Answer, sizeof(Answer)) <= 0)
    return perfFailed();
  return Error::success();
}

Error HardwareRecorder::finish() {
  if (PerfPid <= 0)
    return Error::success();
  int Status = 0;
  kill(PerfPid, SIGINT);
  sys::RetryAfterSignal(-1, waitpid, std::exchange(PerfPid, -1), &Status, 0);
  close(Control);
  // perf finishes its file, and then dies of the signal.
  if (Status && !(WIFSIGNALED(Status) && WTERMSIG(Status) == SIGINT))
    return perfFailed();
  return Error::success();
}
