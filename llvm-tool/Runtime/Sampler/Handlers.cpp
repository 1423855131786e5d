//===- Handlers.cpp - The program's own signal handlers -------------------===//
//
// These interposers put the dispatcher in a handler's place, and keep it and
// the sampler's alternate stack unseen.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Dispatcher.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/RealFunctions.h"
#include "Runtime/Sampler/Startup.h"
#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/TickSignal.h"
#include <cerrno>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

static Hidden<int(const stack_t *, stack_t *)> RealSigaltstack("sigaltstack");
static Hidden<Installer> RealSigset("sigset");

static bool isOnProgramStack(const Thread &Self) {
  return isOn(Self.ProgramStack,
              reinterpret_cast<uint64_t>(__builtin_frame_address(0)));
}

static bool isIntercepted(int Signal) {
  return Signal > 0 && Signal < NSIG && isSampling();
}

/// For libc's older installers, which do not go through the interposer.
static sighandler_t install(Hidden<Installer> &Real, int Signal,
                            sighandler_t New) {
  if (!isIntercepted(Signal))
    return Real.get()(Signal, New);
  releaseSignals(signalBit(Signal));
  DefaultRevealed Revealed(Signal);
  ProgramHandler Previous = programHandler(Signal);
  sighandler_t Old = Real.get()(Signal, New);
  KernelAction Action = KernelAction::get(Signal);
  if (takeOver(Signal, Action.Handler, Action.Flags)) {
    Action.Handler = reinterpret_cast<void *>(dispatch);
    Action.Flags |= SA_SIGINFO;
    Action.set(Signal);
  }
  return isDispatcher(reinterpret_cast<void *>(Old))
             ? reinterpret_cast<sighandler_t>(uint64_t(Previous.Address))
             : Old;
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
INTERPOSER int sigaction(int Signal, const struct sigaction *New,
                         struct sigaction *Old) noexcept {
  if (!isIntercepted(Signal))
    return RealSigaction.get()(Signal, New, Old);
  releaseSignals(signalBit(Signal) | (New ? kernelSet(New->sa_mask) : 0));
  ProgramHandler Previous = programHandler(Signal);
  DefaultRevealed Revealed(Signal);
  struct sigaction Ours;
  if (New && takeOver(Signal, reinterpret_cast<void *>(New->sa_handler),
                      New->sa_flags)) {
    Ours = *New;
    Ours.sa_sigaction = dispatch;
    Ours.sa_flags |= SA_SIGINFO;
    New = &Ours;
  }
  int Result = RealSigaction.get()(Signal, New, Old);
  if (!Result && Old && Old->sa_sigaction == dispatch) {
    Old->sa_sigaction = reinterpret_cast<Handler>(uint64_t(Previous.Address));
    if (!Previous.WantsInfo)
      Old->sa_flags &= ~SA_SIGINFO;
  }
  return Result;
}

INTERPOSER sighandler_t signal(int Signal, sighandler_t New) noexcept {
  return install(RealSignal, Signal, New);
}

INTERPOSER sighandler_t bsd_signal(int Signal, sighandler_t New) noexcept {
  return install(RealSignal, Signal, New);
}

INTERPOSER sighandler_t sysv_signal(int Signal, sighandler_t New) noexcept {
  return install(RealSysVSignal, Signal, New);
}

INTERPOSER sighandler_t __sysv_signal(int Signal, sighandler_t New) noexcept {
  return install(RealSysVSignal, Signal, New);
}

INTERPOSER sighandler_t sigset(int Signal, sighandler_t New) noexcept {
  return install(RealSigset, Signal, New);
}

INTERPOSER int sigaltstack(const stack_t *New, stack_t *Old) noexcept {
  Thread *Self = isSampling() ? Thread::current() : nullptr;
  if (!Self || !isSampledProcess())
    return RealSigaltstack.get()(New, Old);
  SignalsBlocked Quiet;
  stack_t Previous = Self->ProgramStack;
  constexpr int AutoDisarm = 1U << 31;
  if (isOnProgramStack(*Self) && !(Previous.ss_flags & AutoDisarm))
    Previous.ss_flags |= SS_ONSTACK;
  if (New) {
    // The kernel judges the request, and says how it would report it.
    stack_t Ours = Self->signalStack();
    long Failure = Previous.ss_flags & SS_ONSTACK
                       ? -EPERM
                       : systemCall(SYS_sigaltstack, New, 0);
    if (Failure)
      return withErrno(Failure);
    if (systemCall(SYS_sigaltstack, &Ours, &Self->ProgramStack))
      Self->ProgramStack = *New;
  }
  if (Old)
    *Old = Previous;
  return 0;
}

/// A fortified longjmp asks the kernel whether it is leaving an alternate
/// stack, and the kernel does not know the program's.
INTERPOSER void __longjmp_chk(void *Buffer, int Value) {
  Thread *Self = Thread::current();
  (Self && isOnProgramStack(*Self) ? RealJump : RealCheckedJump)
      .get()(Buffer, Value);
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
