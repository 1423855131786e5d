//===- TickSignal.cpp - The signal that carries ticks ---------------------===//
//
// glibc keeps signal 32 for pthread_cancel. It lets no program block it, wait
// for it or handle it, so ticks can have it in every thread. One that is not a
// tick is treated as it would have been without the sampler.
//
// The children of posix_spawn start with that signal ignored. They keep it so,
// and lend the last real-time signal instead, until they start a thread or
// block or handle that one.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/TickSignal.h"
#include "Runtime/Sampler/Burst.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/RealFunctions.h"
#include "Runtime/Sampler/Switch.h"
#include "Runtime/Sampler/Thread.h"
#include <pthread.h>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

static constexpr int SpareSignal = 64;

/// What the kernel would have for the ticks' signal without the sampler.
static KernelAction ProgramAction;

static bool isIgnored(const KernelAction &Action) {
  return Action.Handler == reinterpret_cast<void *>(SIG_IGN);
}

/// Starts with every signal blocked.
static void onSignal(int Signal, siginfo_t *Info, void *Opaque) {
  SignalFrame Frame = {Info, static_cast<ucontext_t *>(Opaque)};
  if (Info->si_code == POLL_IN || Info->si_code == POLL_HUP ||
      Info->si_code == SI_TIMER)
    return onTick(Frame);
  if (!ProgramAction.Handler) {
    ProgramAction.set(Signal);
    raiseAgain(*Info);
  } else if (!isIgnored(ProgramAction)) {
    systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &Frame.Context->uc_sigmask, 0,
               8);
    reinterpret_cast<decltype(onSignal) *>(ProgramAction.Handler)(Signal, Info,
                                                                  Opaque);
  }
}

static bool takeSignal() {
  KernelAction Ours = KernelAction::calling(onSignal, SA_RESTART);
  if (KernelAction Old = KernelAction::get(Ticker::Signal);
      Old.Handler != Ours.Handler)
    ProgramAction = Old;
  return Ours.set(Ticker::Signal);
}

bool sampler::installTickHandler(uint64_t Blocked) {
  if (isIgnored(KernelAction::get(CancelSignal)) &&
      !KernelAction::get(SpareSignal).Handler &&
      !(Blocked & signalBit(SpareSignal)))
    Ticker::Signal = SpareSignal;
  return takeSignal();
}

void sampler::releaseSignals(uint64_t Signals) {
  if (Ticker::Signal != SpareSignal || !(Signals & signalBit(SpareSignal)) ||
      !isSampledProcess())
    return;
  Thread *Self = Thread::current();
  if (!Self)
    return;
  SignalsBlocked Quiet;
  Self->Ticks.stop();
  // Ignoring a signal discards a pending one.
  KernelAction::ignoring().set(SpareSignal);
  ProgramAction.set(SpareSignal);
  Ticker::Signal = CancelSignal;
  takeSignal();
  Self->Ticks.start(Self->Tid, /*Alone=*/true);
}

long sampler::exchangeAction(int Signal, const KernelAction *New,
                             KernelAction *Old) {
  if (Signal == SpareSignal || New)
    releaseSignals(signalBit(SpareSignal));
  if (Signal != Ticker::Signal || !TheChannel || !isSampledProcess())
    return systemCall(SYS_rt_sigaction, Signal, New, Old, 8);
  KernelAction Previous = ProgramAction;
  if (New)
    ProgramAction = *New;
  if (Old)
    *Old = Previous;
  return 0;
}

InheritedTickSignal::InheritedTickSignal() {
  if (!isIgnored(ProgramAction) || Sandboxed)
    return;
  KernelAction Current = KernelAction::get(Ticker::Signal);
  if (Current.Handler == reinterpret_cast<void *>(onSignal) &&
      ProgramAction.set(Ticker::Signal))
    Before = Current;
}

InheritedTickSignal::~InheritedTickSignal() {
  if (Before.Handler)
    Before.set(Ticker::Signal);
}

static void beforeMasking(int How, const sigset_t *Set) {
  if (Set && How != SIG_UNBLOCK)
    releaseSignals(kernelSet(*Set));
}

// NOLINTBEGIN(readability-identifier-naming)
INTERPOSER int sigprocmask(int How, const sigset_t *Set,
                           sigset_t *Old) noexcept {
  beforeMasking(How, Set);
  return RealProcessMask.get()(How, Set, Old);
}

INTERPOSER int pthread_sigmask(int How, const sigset_t *Set,
                               sigset_t *Old) noexcept {
  beforeMasking(How, Set);
  return RealThreadMask.get()(How, Set, Old);
}

/// libc installs its handler on the first call.
INTERPOSER int pthread_cancel(pthread_t Target) {
  static Hidden<int(pthread_t)> Real("pthread_cancel");
  int Result = Real.get()(Target);
  if (TheChannel && !Sandboxed)
    takeSignal();
  return Result;
}
// NOLINTEND(readability-identifier-naming)
