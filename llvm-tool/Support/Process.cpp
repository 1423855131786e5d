//===- Process.cpp - Running other programs -------------------------------===//

#include "Support/Process.h"
#include "Support/Diagnostics.h"
#include "Support/ProcessKeeper.h"
#include "Support/ProcessTree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>
#include <cmath>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

static constexpr double GraceSeconds = ProcessKeeper::GraceSeconds;
static constexpr size_t TailBytes = 4000;
static constexpr int Signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};

static struct sigaction OldActions[std::size(Signals)];
static int WakePipe[2];
static volatile sig_atomic_t Interrupted;

static void onSignal(int Signal) {
  int SavedErrno = errno;
  if (Signal != SIGCHLD)
    Interrupted = 1;
  (void)!write(WakePipe[1], "", 1);
  errno = SavedErrno;
}

static double now() {
  using namespace std::chrono;
  return duration<double>(steady_clock::now().time_since_epoch()).count();
}

struct ProcessSet::Child {
  ProcessKeeper Keeper;
  bool Running = true;
  bool IsWrapper = false;
  int Output = -1;
  double Deadline = HUGE_VAL;
  /// When to look whether the program is stopped, and what the last look found.
  double NextLook = HUGE_VAL;
  bool WasStopped = false;
  std::function<void(StringRef)> OnLine;
  std::string PartialLine;
  ProcessResult Result;

  /// Reads once, and returns whether there may be more.
  bool drain() {
    char Buffer[1 << 16];
    ssize_t Size = Output < 0 ? -1 : read(Output, Buffer, sizeof(Buffer));
    if (Size == 0)
      close(std::exchange(Output, -1));
    if (Size <= 0)
      return false;
    StringRef Text(Buffer, Size);
    std::string &Tail = Result.Tail;
    Tail += Text.take_back(TailBytes);
    Tail.erase(0, Tail.size() - std::min(Tail.size(), TailBytes));
    for (size_t End; OnLine && (End = Text.find('\n')) != StringRef::npos;
         Text = Text.drop_front(End + 1))
      OnLine(std::exchange(PartialLine, {}).append(Text.take_front(End)));
    if (OnLine)
      PartialLine += Text;
    return true;
  }

  void signal(int Signal) const {
    signalAndContinue(-Keeper.command(), Signal);
  }

  /// Takes the result, if the command has ended.
  void collect() {
    std::optional<ProcessKeeper::Ending> End = Keeper.takeEnding();
    if (!End)
      return;
    Running = false;
    Result.Status = End->Status;
    Result.WallSeconds = End->WallSeconds;
    Result.CPUSeconds = End->CPUSeconds;
    // All that it wrote fits in the pipe; an orphan may write for ever.
    for (int Reads = 0; Reads != 16 && drain(); ++Reads)
      ;
    if (!PartialLine.empty())
      OnLine(PartialLine);
    OnLine = nullptr;
  }

  /// A program that stops itself waits for a shell, whose part is ours. What
  /// it does to its own children is its own business.
  void continueIfStopped() {
    std::vector<pid_t> Programs = {Keeper.command()};
    if (IsWrapper)
      append_range(Programs, childrenOf(Keeper.command()));
    bool Stopped = any_of(Programs, isStopped);
    if (std::exchange(WasStopped, Stopped) && Stopped)
      kill(-Keeper.command(), SIGCONT);
  }

  /// Does what is due, and returns when more will be.
  double attend() {
    if (now() >= Deadline) {
      signal(std::exchange(Result.ReachedTimeLimit, true) ? SIGKILL : SIGTERM);
      Deadline = now() + GraceSeconds;
    }
    if (now() >= NextLook) {
      continueIfStopped();
      NextLook = now() + 1;
    }
    return std::min(Deadline, NextLook);
  }
};

ProcessSet::ProcessSet(bool AdoptOrphans) : AdoptOrphans(AdoptOrphans) {
  if (pipe2(WakePipe, O_CLOEXEC | O_NONBLOCK))
    reportFatalUsageError("cannot create a pipe: " + Twine(sys::StrError()));
  struct sigaction Action = {};
  Action.sa_handler = onSignal;
  Action.sa_flags = SA_RESTART;
  for (auto [Signal, Old] : zip_equal(Signals, OldActions))
    sigaction(Signal, &Action, &Old);
  // This is for the orphans of a keeper that is killed.
  prctl(PR_SET_CHILD_SUBREAPER, AdoptOrphans);
}

ProcessSet::~ProcessSet() {
  signalAll(SIGTERM);
  for (double Deadline = now() + GraceSeconds; reap(); waitForEvent(0.05)) {
    // An orphan may have become ours only now. A second SIGTERM would cut
    // short the others' clean-up, so it waits for the SIGKILL.
    if (now() > Deadline)
      signalAll(SIGKILL);
  }
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  for (auto [Signal, Old] : zip_equal(Signals, OldActions))
    sigaction(Signal, &Old, nullptr);
  for (const auto &C : Children)
    if (C->Output >= 0)
      close(C->Output);
  close(WakePipe[0]);
  close(WakePipe[1]);
}

void ProcessSet::signalAll(int Signal) {
  if (AdoptOrphans)
    return signalDescendants(Signal);
  for (const auto &C : Children)
    if (C->Running)
      C->signal(Signal);
}

/// Collects the children that have ended, and returns whether any is left.
bool ProcessSet::reap() {
  pid_t Pid;
  while ((Pid = waitpid(-1, nullptr, WNOHANG)) > 0)
    ;
  for (const auto &C : Children)
    C->collect();
  return Pid == 0;
}

void ProcessSet::waitForEvent(double Seconds) {
  std::vector<pollfd> Files = {{WakePipe[0], POLLIN, 0}};
  for (const auto &C : Children)
    for (int File : {C->Output, C->Keeper.reportFile()})
      if (File >= 0)
        Files.push_back({File, POLLIN, 0});
  poll(Files.data(), Files.size(), std::clamp(Seconds, 0.0, 60.0) * 1000 + 1);
  char Ignored[64];
  (void)!read(WakePipe[0], Ignored, sizeof(Ignored));
  for (const auto &C : Children)
    C->drain();
}

static std::vector<char *> toArgv(ArrayRef<std::string> Words) {
  std::vector<char *> Argv;
  for (const std::string &Word : Words)
    Argv.push_back(const_cast<char *>(Word.c_str()));
  Argv.push_back(nullptr);
  return Argv;
}

static std::vector<std::string> environmentWith(ArrayRef<std::string> Changes) {
  std::vector<std::string> Variables;
  for (char **Variable = environ; *Variable; ++Variable)
    Variables.emplace_back(*Variable);
  for (StringRef Change : Changes) {
    erase_if(Variables, [&](StringRef Variable) {
      return Variable.split('=').first == Change.split('=').first;
    });
    if (Change.contains('='))
      Variables.emplace_back(Change);
  }
  return Variables;
}

Error ProcessSet::start(const ProcessSpec &Spec) {
  std::vector<std::string> Environment = environmentWith(Spec.Environment);
  std::vector<char *> Argv = toArgv(Spec.Args), Envp = toArgv(Environment);
  int Output[2];
  if (pipe2(Output, O_CLOEXEC))
    return makeFileError(Spec.Args[0], "cannot start: " + sys::StrError());
  auto Exec = [&] {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(Output[1], STDOUT_FILENO);
    dup2(Output[1], STDERR_FILENO);
    if (!Spec.Directory.empty() && chdir(Spec.Directory.c_str()))
      return;
    environ = Envp.data();
    if (Spec.Prepare)
      Spec.Prepare();
    execvp(Argv[0], Argv.data());
  };
  auto C = std::make_unique<Child>();
  std::error_code EC = C->Keeper.start(Exec, Output, AdoptOrphans);
  close(Output[1]);
  if (EC) {
    close(Output[0]);
    return makeFileError(
        Spec.Args[0],
        "cannot start" +
            (Spec.Directory.empty() ? "" : " in '" + Spec.Directory + "'") +
            ": " + EC.message(),
        "check that the program exists and is executable");
  }

  C->Output = Output[0];
  fcntl(C->Output, F_SETFL, O_NONBLOCK);
  C->OnLine = Spec.OnLine;
  C->IsWrapper = Spec.IsWrapper;
  if (Spec.TimeLimit > 0)
    C->Deadline = now() + Spec.TimeLimit;
  if (AdoptOrphans)
    C->NextLook = now() + 1;
  Children.push_back(std::move(C));
  return Error::success();
}

Expected<std::vector<ProcessResult>>
ProcessSet::run(ArrayRef<ProcessSpec> Specs, unsigned Jobs, ResultCheck Check) {
  size_t First = Children.size();
  std::vector<bool> IsChecked(Specs.size());
  while (true) {
    reap();
    if (Interrupted)
      return makeError("interrupted");
    unsigned Running = 0;
    double Next = HUGE_VAL;
    for (auto [Index, C] : enumerate(drop_begin(Children, First))) {
      if (C->Running) {
        ++Running;
        Next = std::min(Next, C->attend());
      } else if (Check && !IsChecked[Index]) {
        IsChecked[Index] = true;
        if (Error E = Check(Index, C->Result))
          return E;
      }
    }
    if (Running < Jobs && !Specs.empty()) {
      if (Error E = start(Specs.consume_front()))
        return E;
    } else if (Running) {
      waitForEvent(Next - now());
    } else {
      break;
    }
  }
  std::vector<ProcessResult> Results;
  for (const auto &C : drop_begin(Children, First))
    Results.push_back(C->Result);
  erase_if(Children, [](const auto &C) { return C->Output < 0; });
  return Results;
}

Error ProcessSet::waitForOrphans(double Seconds) {
  for (double End = now() + Seconds; !Interrupted && reap() && now() < End;)
    waitForEvent(End - now());
  return Interrupted ? makeError("interrupted") : Error::success();
}

std::string ProcessResult::describe() const {
  if (ReachedTimeLimit)
    return "did not end in time";
  if (WIFSIGNALED(Status))
    return formatv("was killed by signal {0} ({1})", WTERMSIG(Status),
                   strsignal(WTERMSIG(Status)));
  return formatv("exited with status {0}", WEXITSTATUS(Status));
}

bool pgo::wasInterrupted() { return Interrupted; }

Expected<ProcessResult> pgo::runProcess(const ProcessSpec &Spec) {
  Expected<std::vector<ProcessResult>> Results = ProcessSet().run(Spec);
  if (!Results)
    return Results.takeError();
  return std::move(Results->front());
}

Error pgo::runInPlaceOfUs(ArrayRef<std::string> Args) {
  execvp(Args[0].c_str(), toArgv(Args).data());
  return makeFileError(Args[0], "cannot start: " + sys::StrError());
}

Error pgo::makeProcessError(const Twine &What, const ProcessSpec &Spec,
                            const ProcessResult &Result, const Twine &Remedy) {
  std::string Message = (What + " " + Result.describe()).str();
  Message += "\n  command: " + quoteCommand(Spec.Args);
  if (!Spec.Directory.empty())
    Message += "\n  in: " + Spec.Directory;
  StringRef Tail = StringRef(Result.Tail).rtrim();
  if (!Tail.empty()) {
    SmallVector<StringRef> Lines(split(Tail, '\n'));
    Message += "\n  its output ends with:\n    " +
               join(ArrayRef(Lines).take_back(30), "\n    ");
  }
  return makeError(Message, Remedy);
}

Error pgo::runOrFail(const Twine &What, const ProcessSpec &Spec,
                     const Twine &Remedy) {
  Expected<ProcessResult> Result = runProcess(Spec);
  if (!Result)
    return Result.takeError();
  if (!Result->succeeded())
    return makeProcessError(What, Spec, *Result, Remedy);
  return Error::success();
}

std::string pgo::quoteCommand(ArrayRef<std::string> Args) {
  return join(map_range(Args,
                        [](StringRef Arg) {
                          auto IsPlain = [](char C) {
                            return isAlnum(C) ||
                                   StringRef("_-+=/.,:@%").contains(C);
                          };
                          if (!Arg.empty() && all_of(Arg, IsPlain))
                            return Arg.str();
                          return "'" +
                                 join(SmallVector<StringRef>(split(Arg, '\'')),
                                      "'\\''") +
                                 "'";
                        }),
              " ");
}
