//===- Burst.cpp - Runs the program in the code cache for a moment --------===//
//
// A burst takes place inside the tick's handler. It loads the program's state
// from the signal frame, runs it on, and stores it there again. Other signals
// wait meanwhile, and the one sigreturn both unblocks them and resumes the
// program's own code: no handler ever sees an address in the cache.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Burst.h"
#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/Dispatcher.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/Switch.h"
#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/Windows.h"
#include "Runtime/Sampler/Withdrawal.h"
#include <algorithm>
#include <utility>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

/// However much there is to translate, a burst logs this many entries.
static constexpr unsigned MinEntries = 2 * MaxBranches;

/// A timer that is slower than the sampling rate starts several bursts in a
/// row, up to this many.
static constexpr uint64_t MaxBurstsPerTick = 64;

/// A fault handler that has kept this many ticks in a row from starting a burst
/// is there to stay.
static constexpr unsigned MaxUnguardedTicks = 4;

/// The cycles that a burst may spend on translation. Most programs soon have
/// all their hot code in the cache. One that keeps growing it would pay at
/// every tick, which matters at the rates of production.
static uint64_t translationBudget() {
  constexpr unsigned ManyExits = 8192;
  return CodeCache::numExits() > ManyExits && TheChannel->Period > Second / 1000
             ? 20000
             : 120000;
}

/// Runs the program from \p Frame until the log is full or it cannot go on.
static Trace trace(Thread &Self, SignalFrame Frame) {
  greg_t *Registers = Frame.registers();
  LogEntry *&Cursor = ThreadScratch.Cursor;
  Trace Result = {
      Cursor = Self.logEnd() - LogCapacity, nullptr, 0, 0, nullptr, true};
  // A page fault in the sampler's memory must not be timed as the program's.
  constexpr unsigned EntriesPerPage = PageSize / sizeof(LogEntry);
  for (unsigned I = 0; I != LogCapacity; I += EntriesPerPage)
    Cursor[I].Tag = 0;
  uint64_t Start = __builtin_ia32_rdtsc();
  const LogEntry *Via = nullptr;
  while (const void *Code = CodeCache::blockFor(Registers[REG_RIP], Via)) {
    (void)*static_cast<const volatile char *>(Code);
    Result.LastStay = Cursor;
    uint64_t Entered = __builtin_ia32_rdtsc();
    enterCache(Registers, Frame.extendedState(),
               Frame.extendedLayout().xstate_bv, Code);
    uint64_t Left = __builtin_ia32_rdtsc();
    Result.Cycles += Left - Entered;
    ++Result.Entries;

    if (Self.Fault) {
      Registers[REG_RIP] = Self.Fault;
      Self.Fault = 0;
      break;
    }
    if (ThreadScratch.Changed) {
      Registers[REG_RIP] = std::exchange(ThreadScratch.Changed, 0);
      CodeCache::invalidate();
      break;
    }
    const LogEntry &Last = Cursor[-1];
    Registers[REG_RIP] = CodeCache::targetOf(Last);
    if (Last.kind() == ExitKind::Stop)
      break;
    if (Cursor == Self.logEnd() ||
        (Cursor - Result.Begin >= MinEntries &&
         Left - Start - Result.Cycles > translationBudget())) {
      Result.WasCut = false;
      break;
    }
    Via = Last.isIndirect() ? nullptr : &Last;
  }
  Result.End = Cursor;
  return Result;
}

/// Stalls cannot be told from the cost of new code. All of a short process's
/// bursts have some, so one that has settled in a loop is taken again.
static Trace traceWarm(Thread &Self, SignalFrame Frame) {
  Trace First = trace(Self, Frame);
  bool HasSettled =
      !First.WasCut && First.End - First.LastStay > LogCapacity / 2;
  return First.Entries > 1 && HasSettled ? trace(Self, Frame) : First;
}

/// Returns whether the cache has been entered.
static bool beginBursts(Thread &Self, SignalFrame Frame) {
  constexpr greg_t TrapFlag = 1 << 8;
  if (Frame.registers()[REG_EFL] & TrapFlag || !CodeCache::enter())
    return false;
  if (interceptFaults()) {
    Self.UnguardedTicks = 0;
    return true;
  }
  CodeCache::leave();
  if (++Self.UnguardedTicks == MaxUnguardedTicks)
    withdraw(Obstacle::RawFaultHandler);
  return false;
}

static void runBursts(Thread &Self, SignalFrame Frame, uint64_t Weight) {
  if (!beginBursts(Self, Frame)) {
    ++TheChannel->Untraced;
    return;
  }
  Self.announce(PacketKind::Fork, ProcessID);
  for (uint64_t Left =
           std::clamp<uint64_t>(Weight / UnitWeight, 1, MaxBurstsPerTick);
       Left; --Left) {
    Trace Burst = traceWarm(Self, Frame);
    if (Burst.Begin == Burst.End) {
      ++TheChannel->Untraced;
      break;
    }
    ++TheChannel->Bursts;
    // A burst that is cut short is the last, and takes the remaining weight.
    uint64_t Share = Burst.WasCut ? Weight : Weight / Left;
    Weight -= Share;
    sendWindows(Self, Burst, Frame.registers(), Share);
    if (Burst.WasCut)
      break;
  }
  CodeCache::leave();
}

[[noreturn]] static void handleTick(int, siginfo_t *Info, ucontext_t *Context) {
  Thread &Self = *Thread::current();
  // Another process or a raw system call may have set one.
  if (wantsSamples() && hasMemoryLimit())
    withdraw(Obstacle::MemoryLimit);
  uint64_t Weight = wantsSamples() ? Self.Ticks.weigh(*Info, *Context) : 0;
  if (Weight) {
    uint64_t Faults = FaultMask & ~kernelSet(Context->uc_sigmask);
    Self.InBurst = true;
    systemCall(SYS_rt_sigprocmask, SIG_UNBLOCK, &Faults, 0, sizeof(Faults));
    runBursts(Self, {Info, Context}, Weight);
    systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &Faults, 0, sizeof(Faults));
    Self.InBurst = false;
  }
  Self.Ticks.finishTick(*Info, Weight);
  for (int Signal : FaultSignals)
    if (Self.DeferredSignals & signalBit(Signal))
      raiseAgain(Self.Deferred[Signal]);
  Self.DeferredSignals = 0;
  resume(Context);
}

void sampler::onTick(SignalFrame Frame) {
  Thread *Self = Thread::current();
  if (!Self || Sandboxed)
    return;
  // The frame of a fault would overwrite this one.
  Frame = Frame.copyBelow(Self->samplerStackTop());
  jumpToHandler(0, Frame.Info, Frame.Context,
                reinterpret_cast<void *>(handleTick), Frame.begin());
}
