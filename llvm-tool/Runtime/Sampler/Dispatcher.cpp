//===- Dispatcher.cpp - Between a signal and the program's handler --------===//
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
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Dispatcher.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/SignalFrame.h"
#include "Runtime/Sampler/Switch.h"
#include "Runtime/Sampler/Thread.h"

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

static std::atomic<ProgramHandler> Handlers[NSIG];

ProgramHandler sampler::programHandler(int Signal) { return Handlers[Signal]; }

/// Deals with one of the FaultSignals during a burst; the handler then only has
/// to return. False if the sampler's own code has raised it.
static bool interruptBurst(Thread &Self, int Signal, SignalFrame Frame) {
  if (Frame.Info->si_code <= 0) { // Sent, not raised.
    Self.DeferredSignals |= signalBit(Signal);
    Self.Deferred[Signal] = *Frame.Info;
    return true;
  }
  greg_t *Registers = Frame.registers();
  if (Registers[REG_RIP] == reinterpret_cast<greg_t>(copyCodeFault)) {
    Registers[REG_RIP] = reinterpret_cast<greg_t>(copyCodeFailed);
    return true;
  }
  if (!CodeCache::contains(Registers[REG_RIP]))
    return false;
  Origin From = CodeCache::originOf(Registers[REG_RIP]);
  if (From.Borrowed == Origin::Check) {
    Registers[REG_RCX] = ThreadScratch.Spill;
    Registers[REG_R11] = ThreadScratch.SecondSpill;
  } else if (From.Borrowed != Origin::Copied) {
    Registers[From.Borrowed] = ThreadScratch.Spill;
  }
  Self.Fault = From.Address;
  ThreadScratch.Spill = Registers[REG_RCX];
  ThreadScratch.SecondSpill = Registers[REG_RAX];
  Registers[REG_RIP] = reinterpret_cast<greg_t>(leaveCache);
  return true;
}

void sampler::dispatch(int Signal, siginfo_t *Info, void *Context) {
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

bool sampler::takeOver(int Signal, void *Handler, uint64_t Flags) {
  if (!isFunction(Handler) || isDispatcher(Handler) ||
      !(Flags & SA_ONSTACK || signalBit(Signal) & FaultMask) ||
      !isSampledProcess())
    return false;
  Handlers[Signal] = {reinterpret_cast<uint64_t>(Handler),
                      (Flags & SA_SIGINFO) != 0, (Flags & SA_RESETHAND) != 0};
  return true;
}
