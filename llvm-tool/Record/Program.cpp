//===- Program.cpp - Runs the program that is recorded --------------------===//
//
// A signal for the whole process group reaches the program by itself, and many
// servers take a second one as an order to quit at once. One for the recorder
// alone has to be passed on. Nothing in a signal says which it is, so a third
// process in the group, the witness, is asked whether it has had it too.
//
//===----------------------------------------------------------------------===//

#include "Record/Program.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

static bool sendNumber(int Socket, int Number) {
  return send(Socket, &Number, sizeof(Number), MSG_NOSIGNAL) == sizeof(Number);
}

static std::optional<int> receiveNumber(int Socket) {
  int Number;
  if (sys::RetryAfterSignal(-1, read, Socket, &Number, sizeof(Number)) !=
      sizeof(Number))
    return std::nullopt;
  return Number;
}

/// Like fork, and gives each side its end of a socket.
static Expected<int> forkConnected(int &Socket) {
  int Ends[2];
  int Pid =
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) ? -1 : fork();
  if (Pid < 0)
    return makeError("cannot start a process: " + sys::StrError());
  Socket = fcntl(Ends[Pid == 0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(Ends[0]);
  close(Ends[1]);
  return Pid;
}

Error Program::prepare(StringRef Executable, ArrayRef<std::string> Arguments,
                       const Environment &Changes) {
  Path = Executable;
  // LLVM's handlers have replaced whatever the program should inherit.
  sys::unregisterHandlers();
  sighandler_t OnChild = signal(SIGCHLD, SIG_DFL);
  sigemptyset(&Awaited);
  for (int Signal :
       {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    sigaddset(&Awaited, Signal);
  sigset_t Mask;
  sigprocmask(SIG_BLOCK, &Awaited, &Mask);

  if (Error E = forkConnected(Control).moveInto(Pid))
    return E;
  if (Pid == 0) {
    std::vector<char *> Words;
    for (const std::string &Argument : Arguments)
      Words.push_back(const_cast<char *>(Argument.c_str()));
    Words.push_back(nullptr);
    for (const auto &[Name, Value] : Changes)
      setenv(Name.c_str(), Value.c_str(), /*overwrite=*/1);
    if (receiveNumber(Control)) {
      signal(SIGCHLD, OnChild);
      sigprocmask(SIG_SETMASK, &Mask, nullptr);
      execvp(Path.c_str(), Words.data());
      sendNumber(Control, errno);
    }
    _exit(1);
  }

  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  // The other end of a pipe must see when the program closes its own.
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  if (std::error_code EC = sys::Process::FixupStandardFileDescriptors())
    return makeFileError("/dev/null", EC.message());
  return startWitness();
}

Error Program::startWitness() {
  if (Error E = forkConnected(Witness).moveInto(WitnessPid))
    return E;
  if (WitnessPid)
    return Error::success();
  close(Control);
  close(STDERR_FILENO);
  // A signal that is sent by name must not look like one for the group.
  prctl(PR_SET_NAME, "signal-witness");
  while (std::optional<int> Signal = receiveNumber(Witness)) {
    sigset_t Set;
    sigemptyset(&Set);
    sigaddset(&Set, *Signal);
    timespec Grace = {0, 20000000};
    sendNumber(Witness, sigtimedwait(&Set, nullptr, &Grace) == *Signal);
  }
  _exit(0);
}

bool Program::wasSentToGroup(int Signal) const {
  return sendNumber(Witness, Signal) &&
         receiveNumber(Witness).value_or(false) && getpgid(Pid) == getpgrp();
}

Error Program::start() {
  sendNumber(Control, 0);
  if (std::optional<int> Failure = receiveNumber(Control))
    return makeFileError(Path, "cannot run it: " + sys::StrError(*Failure));
  return Error::success();
}

std::optional<int> Program::wait(std::chrono::microseconds Timeout) {
  timespec Limit = {Timeout.count() / 1000000,
                    Timeout.count() % 1000000 * 1000};
  int Signal = sigtimedwait(&Awaited, nullptr, &Limit);
  if (int Status; waitpid(Pid, &Status, WNOHANG) == Pid) {
    Pid = -1;
    return Status;
  }
  if (Signal > 0 && Signal != SIGCHLD && !wasSentToGroup(Signal))
    kill(Pid, Signal);
  return std::nullopt;
}

Program::~Program() {
  // Either of the two ends when its socket does, unless it is the program.
  for (auto [Child, Socket] :
       {std::pair(WitnessPid, Witness), std::pair(Pid, Control)}) {
    if (Socket >= 0)
      close(Socket);
    if (Child > 0)
      waitpid(Child, nullptr, 0);
  }
}

void pgo::exitLike(int Status) {
  if (WIFSIGNALED(Status)) {
    int Signal = WTERMSIG(Status);
    prctl(PR_SET_DUMPABLE, 0); // The core is the program's.
    signal(Signal, SIG_DFL);
    sigset_t Set;
    sigemptyset(&Set);
    sigaddset(&Set, Signal);
    sigprocmask(SIG_UNBLOCK, &Set, nullptr);
    kill(getpid(), Signal); // raise refuses libc's own signals.
    exit(128 + Signal);
  }
  exit(WEXITSTATUS(Status));
}
