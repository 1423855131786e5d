//===- Handlers.cpp - The program's own signal handlers -------------------===//
//
// Two kinds of handler are reached through a dispatcher:
//
// - Those of faults. A fault in the cache only ends the burst. The instruction
//   then runs again in place, and the handler sees that second fault.
// - Those that ask for the alternate stack. The kernel's is the sampler's, so
//   that a tick never lands on one that is small or has been freed; the
//   dispatcher moves the frame to the program's.
//
// A fault for which the program has no handler gets one too, since a check in
// the cache reads code that the program may only execute, and a core dump is to
// show the program's own address.
//
// The interposers below keep all of this unseen.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Handlers.h"
#include "Runtime/Sampler/Burst.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/SignalFrame.h"
#include "Runtime/Sampler/Switch.h"
#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/TickSignal.h"
#include <cerrno>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

using Handler = void (*)(int, siginfo_t *, void *);
using Installer = sighandler_t(int, sighandler_t);

namespace {
/// What the dispatcher stands for. It is one word, so it changes atomically.
struct ProgramHandler {
  uint64_t Address : 62;
  uint64_t WantsInfo : 1;
  uint64_t OneShot : 1;
};
} // namespace

static std::atomic<ProgramHandler> Handlers[NSIG];

static Hidden<int(int, const struct sigaction *, struct sigaction *)>
    RealSigaction("sigaction");
static Hidden<int(const stack_t *, stack_t *)> RealSigaltstack("sigaltstack");
static Hidden<Installer> RealSignal("signal"), RealSysVSignal("sysv_signal"),
    RealSigset("sigset");
static Hidden<void(void *, int)> RealCheckedJump("__longjmp_chk"),
    RealJump("siglongjmp");

void sampler::findSignalFunctions() {
  RealSigaction.get();
  RealSignal.get();
  RealSysVSignal.get();
  RealCheckedJump.get();
  RealJump.get();
}

static bool isOn(const stack_t &Stack, uint64_t Pointer) {
  return Pointer - reinterpret_cast<uint64_t>(Stack.ss_sp) - 1 < Stack.ss_size;
}

static bool isOnProgramStack(const Thread &Self) {
  return isOn(Self.ProgramStack,
              reinterpret_cast<uint64_t>(__builtin_frame_address(0)));
}

static void dispatch(int Signal, siginfo_t *Info, void *Context) {
  ProgramHandler Program = Handlers[Signal];
  Thread *Self = Thread::current();
  SignalFrame Frame = {Info, static_cast<ucontext_t *>(Context)};
  if (Self && Self->InBurst && interruptBurst(*Self, Signal, Frame)) {
    if (Program.OneShot) {
      KernelAction Action = KernelAction::get(Signal);
      Action.Handler = reinterpret_cast<void *>(dispatch);
      Action.set(Signal);
    }
    return;
  }

  auto Address = uint64_t(Program.Address);
  if (Self && Self->ProgramStack.ss_size &&
      isOn(Self->signalStack(), reinterpret_cast<uint64_t>(Context))) {
    const stack_t &Stack = Self->ProgramStack;
    uint64_t Interrupted = Frame.registers()[REG_RSP];
    if (!isOn(Self->signalStack(), Interrupted)) {
      Frame = Frame.copyBelow(isOn(Stack, Interrupted)
                                  ? Interrupted - RedZoneSize
                                  : reinterpret_cast<uint64_t>(Stack.ss_sp) +
                                        Stack.ss_size);
      jumpToHandler(Signal, Frame.Info, Frame.Context,
                    reinterpret_cast<void *>(Address), Frame.begin());
    }
  }
  reinterpret_cast<Handler>(Address)(Signal, Info, Context);
}

static bool isFunction(const void *Handler) {
  return reinterpret_cast<uintptr_t>(Handler) >= PageSize;
}

static bool isDispatcher(const void *Handler) {
  return Handler == reinterpret_cast<void *>(dispatch);
}

/// What onUnhandledFault stands for.
static KernelAction Defaults[SIGSEGV + 1];

static void onUnhandledFault(int Signal, siginfo_t *Info, void *Context) {
  Thread *Self = Thread::current();
  if (Self && Self->InBurst &&
      interruptBurst(*Self, Signal, {Info, static_cast<ucontext_t *>(Context)}))
    return;
  Defaults[Signal].set(Signal);
  raiseAgain(*Info);
}

bool sampler::interceptFaults() {
  KernelAction Ours = KernelAction::calling(onUnhandledFault, SA_RESTART);
  for (int Signal : FaultSignals) {
    KernelAction Action = KernelAction::get(Signal);
    if (!Action.Handler) {
      Defaults[Signal] = Action;
      Ours.set(Signal);
    } else if (isFunction(Action.Handler) && !isDispatcher(Action.Handler) &&
               Action.Handler != Ours.Handler) {
      return false;
    }
  }
  return true;
}

DefaultRevealed::DefaultRevealed(int Signal) {
  if (Signal < 1 || Signal >= NSIG || !(signalBit(Signal) & FaultMask) ||
      !TheChannel || Sandboxed)
    return;
  if (isSampledProcess())
    Paused.emplace();
  if (KernelAction::get(Signal).Handler ==
      reinterpret_cast<void *>(onUnhandledFault))
    Defaults[Signal].set(Signal);
}

/// Returns whether the dispatcher is to be installed in the handler's place.
/// The child of a vfork must not use the table, which is its parent's.
static bool takeOver(int Signal, void *Handler, uint64_t Flags) {
  if (!isFunction(Handler) || isDispatcher(Handler) ||
      !(Flags & SA_ONSTACK || signalBit(Signal) & FaultMask) ||
      !isSampledProcess())
    return false;
  Handlers[Signal] = {reinterpret_cast<uint64_t>(Handler),
                      (Flags & SA_SIGINFO) != 0, (Flags & SA_RESETHAND) != 0};
  return true;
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
  ProgramHandler Previous = Handlers[Signal];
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
  ProgramHandler Previous = Handlers[Signal];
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
