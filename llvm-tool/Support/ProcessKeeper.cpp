//===- ProcessKeeper.cpp - The process between us and a command -----------===//
//
// A keeper writes two records to a pipe: a Beginning, and later an Ending.
//
//===----------------------------------------------------------------------===//

#include "Support/ProcessKeeper.h"
#include "Support/ProcessTree.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include <chrono>
#include <csignal>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct Beginning {
  pid_t Command;
  /// Why the command did not start, or 0.
  int Errno;
};

/// The keeper's own side. It runs with every signal blocked.
class Keeper {
public:
  Keeper(pid_t Owner, int Report, bool AdoptOrphans)
      : Owner(Owner), Report(Report), AdoptOrphans(AdoptOrphans) {}

  void start(function_ref<void()> Exec, const sigset_t &Mask);
  void watch();

private:
  int forkCommand(function_ref<void()> Exec, const sigset_t &Mask);
  bool reap();
  void signalAll(int Signal) const;
  void endAll();
  double secondsSinceStart() const {
    using namespace std::chrono;
    return duration<double>(steady_clock::now() - Start).count();
  }

  const pid_t Owner;
  const int Report;
  const bool AdoptOrphans;
  pid_t Command = -1;
  std::chrono::steady_clock::time_point Start;
};
} // namespace

template <typename T> static void send(int File, const T &Record) {
  (void)!write(File, &Record, sizeof(Record));
}

template <typename T> static ssize_t receive(int File, T &Record) {
  return sys::RetryAfterSignal(-1, read, File, &Record, sizeof(Record));
}

/// In a background group, a process that reads its terminal or sets its modes
/// is stopped. Without a terminal it goes on as it would in CI. A session of
/// its own would do too, but then the command could not call setpgid, and would
/// escape the user's nice value where the kernel schedules by session.
static void giveUpTerminal() {
  int Terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (Terminal >= 0)
    ioctl(Terminal, TIOCNOTTY);
}

/// Returns why the command did not start, or 0.
int Keeper::forkCommand(function_ref<void()> Exec, const sigset_t &Mask) {
  // This pipe brings back why the exec failed, and closes if it works.
  int Failure[2];
  if (pipe2(Failure, O_CLOEXEC))
    return errno;
  Start = std::chrono::steady_clock::now();
  Command = fork();
  if (Command < 0)
    return errno;
  if (Command == 0) {
    setpgid(0, 0);
    giveUpTerminal();
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    sigprocmask(SIG_SETMASK, &Mask, nullptr);
    Exec();
    send(Failure[1], errno);
    _exit(127);
  }
  // A signal for the owner's group now spares us. It also makes the command's
  // group an orphaned one, which SIGTSTP does not stop.
  setsid();
  close(Failure[1]);
  int Cause = 0;
  receive(Failure[0], Cause);
  return Cause;
}

void Keeper::start(function_ref<void()> Exec, const sigset_t &Mask) {
  // A signal that is sent to the owner by name must spare us.
  prctl(PR_SET_NAME, "command-keeper");
  prctl(PR_SET_PDEATHSIG, SIGCHLD);
  prctl(PR_SET_CHILD_SUBREAPER, AdoptOrphans);
  int Cause = forkCommand(Exec, Mask);
  send(Report, Beginning{Command, Cause});
}

/// Collects the children that have ended, and returns whether any is left.
bool Keeper::reap() {
  int Status;
  rusage Usage;
  pid_t Pid;
  while ((Pid = wait4(-1, &Status, WNOHANG, &Usage)) > 0) {
    if (Pid != Command)
      continue;
    ProcessKeeper::Ending End = {Status, secondsSinceStart(), 0};
    for (timeval Time : {Usage.ru_utime, Usage.ru_stime})
      End.CPUSeconds += Time.tv_sec + Time.tv_usec / 1e6;
    send(Report, End);
  }
  return Pid == 0;
}

void Keeper::signalAll(int Signal) const {
  if (AdoptOrphans)
    return signalDescendants(Signal);
  signalAndContinue(-Command, Signal);
}

void Keeper::endAll() {
  // A build needs time to delete what it has half written. What training
  // leaves is of no use now, and it must not meet the next training.
  double Deadline =
      secondsSinceStart() + (AdoptOrphans ? 0.5 : ProcessKeeper::GraceSeconds);
  signalAll(SIGTERM);
  while (reap()) {
    if (secondsSinceStart() > Deadline)
      signalAll(SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void Keeper::watch() {
  sigset_t Awaited;
  sigemptyset(&Awaited);
  for (int Signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP})
    sigaddset(&Awaited, Signal);
  while (reap()) {
    if (getppid() != Owner)
      return endAll();
    // What a command sends to its parent is meant for the owner.
    siginfo_t Info;
    int Signal = sigwaitinfo(&Awaited, &Info);
    if (Signal > 0 && Signal != SIGCHLD && Info.si_pid != Owner &&
        getppid() == Owner)
      kill(Owner, Signal);
  }
}

std::error_code ProcessKeeper::start(function_ref<void()> Exec,
                                     ArrayRef<int> CommandFiles,
                                     bool AdoptOrphans) {
  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC))
    return errnoAsErrorCode();
  sigset_t All, Mask;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Mask);
  pid_t Owner = getpid(), Pid = fork();
  if (Pid == 0) {
    close(Pipe[0]);
    Keeper Self(Owner, Pipe[1], AdoptOrphans);
    Self.start(Exec, Mask);
    for_each(CommandFiles, close);
    Self.watch();
    _exit(0);
  }
  Beginning Begun = {0, Pid < 0 ? errno : ECHILD};
  pthread_sigmask(SIG_SETMASK, &Mask, nullptr);
  close(Pipe[1]);
  Report = Pipe[0];
  receive(Report, Begun);
  fcntl(Report, F_SETFL, O_NONBLOCK);
  Command = Begun.Command;
  return {Begun.Errno, std::generic_category()};
}

std::optional<ProcessKeeper::Ending> ProcessKeeper::takeEnding() {
  // Only SIGKILL ends a keeper before it has reported.
  Ending End = {W_EXITCODE(0, SIGKILL), 0, 0};
  if (Report < 0 || receive(Report, End) < 0)
    return std::nullopt;
  close(std::exchange(Report, -1));
  return End;
}

ProcessKeeper::~ProcessKeeper() {
  if (Report >= 0)
    close(Report);
}
