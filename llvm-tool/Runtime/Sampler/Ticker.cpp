//===- Ticker.cpp - Interrupts a thread as it uses CPU time ---------------===//
//
// A cpu-clock perf event that excludes the kernel fires only between two of the
// program's instructions, so it never interrupts a system call. Where that is
// forbidden, a CPU timer fires at each tick of the scheduler instead.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Ticker.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/Switch.h"
#include "Runtime/Sampler/System.h"
#include <fcntl.h>
#include <linux/close_range.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/single_threaded.h>

using namespace llvm::pgo::sampler;

/// An event ends after this many ticks, and the last one starts the next event.
/// Else ticks would pile up in a thread that blocks them by a raw system call,
/// until the kernel sent SIGIO in their place.
static constexpr unsigned TicksPerEvent = 256;

namespace {
struct EventRequest {
  int Tid;
  uint64_t Period;
  unsigned Count;
  long Page;
};
} // namespace

static void openEvent(EventRequest &Request) {
  perf_event_attr Attr = {};
  Attr.type = PERF_TYPE_SOFTWARE;
  Attr.size = PERF_ATTR_SIZE_VER0;
  Attr.config = PERF_COUNT_SW_CPU_CLOCK;
  Attr.sample_period = Request.Period;
  Attr.disabled = Attr.exclude_kernel = Attr.exclude_hv = true;
  Attr.remove_on_exec = true;
  long FD = systemCall(SYS_perf_event_open, &Attr, Request.Tid, -1, -1,
                       PERF_FLAG_FD_CLOEXEC);
  if (FD < 0)
    return;
  f_owner_ex Owner = {F_OWNER_TID, Request.Tid};
  if (!systemCall(SYS_fcntl, FD, F_SETOWN_EX, &Owner) &&
      !systemCall(SYS_fcntl, FD, F_SETSIG, Ticker::Signal) &&
      !systemCall(SYS_fcntl, FD, F_SETFL, O_ASYNC)) {
    Request.Page =
        systemCall(SYS_mmap, 0, PageSize, PROT_READ, MAP_SHARED, FD, 0);
    if (Request.Page > 0)
      systemCall(SYS_ioctl, FD, PERF_EVENT_IOC_REFRESH, Request.Count);
  }
  systemCall(SYS_close, FD);
}

static void openEventPrivately(void *Request) {
  if (!systemCall(SYS_close_range, 0, ~0U, CLOSE_RANGE_UNSHARE))
    openEvent(*static_cast<EventRequest *>(Request));
}

bool Ticker::startEvent(uint64_t Period, unsigned Count, bool Alone) {
  EventRequest Request = {Tid, Period, Count, 0};
  if (Alone) {
    openEvent(Request);
  } else {
    // Another thread could close the descriptor, or count on getting its
    // number, so a short-lived thread opens it in a table of its own.
    SignalsBlocked Quiet;
    runInClone(CLONE_VM | CLONE_VFORK | CLONE_THREAD | CLONE_SIGHAND |
                   CLONE_FS | CLONE_FILES | CLONE_SYSVSEM,
               openEventPrivately, &Request);
  }
  EventPage = Request.Page > 0 ? Request.Page : 0;
  return EventPage;
}

void Ticker::startTimer() {
  sigevent Event = {};
  Event.sigev_notify = SIGEV_THREAD_ID;
  Event.sigev_signo = Signal;
  Event._sigev_un._tid = Tid;
  if (systemCall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &Event, &Timer))
    return;
  timespec SchedulerTick = {};
  systemCall(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &SchedulerTick);
  TimerWeight = SchedulerTick.tv_nsec * UnitWeight / TheChannel->Period;
  itimerspec Always = {{0, 1000}, {0, 1000}};
  systemCall(SYS_timer_settime, Timer, 0, &Always, 0);
}

void Ticker::start(int ThreadID, bool Alone) {
  *this = Ticker();
  Tid = ThreadID;
  Seed = __builtin_ia32_rdtsc();
  if (!wantsSamples())
    return;
  // With a first tick at a random time, a thread that lives for less than a
  // period is sampled in proportion too.
  if (!startEvent(1 + random(TheChannel->Period), 1, Alone))
    startTimer();
}

void Ticker::stop() {
  if (EventPage)
    systemCall(SYS_munmap, EventPage, PageSize);
  if (Timer >= 0)
    systemCall(SYS_timer_delete, Timer);
  EventPage = 0;
  Timer = -1;
}

uint64_t Ticker::weigh(const siginfo_t &Info, const ucontext_t &Context) {
  if (Info.si_code == SI_TIMER) {
    // A timer counts the kernel's time too. After a system call %rcx is the
    // next instruction, and after a page fault the resume flag is set.
    constexpr greg_t ResumeFlag = 1 << 16;
    const greg_t *Registers = Context.uc_mcontext.gregs;
    if (Registers[REG_RCX] == Registers[REG_RIP] ||
        Registers[REG_EFL] & ResumeFlag)
      return 0;
    if (TimerWeight >= UnitWeight)
      return TimerWeight;
    return random(UnitWeight) < TimerWeight ? UnitWeight : 0;
  }
  if (!EventPage)
    return 0;
  if (!Resumed)
    return UnitWeight;
  // The event's clock runs during a burst as well. Only the time since counts,
  // and the program gets half a period to itself at any rate.
  uint64_t Weight = (readClock(CLOCK_THREAD_CPUTIME_ID) - Resumed) *
                    UnitWeight / TheChannel->Period;
  if (Weight < UnitWeight / 2)
    return 0;
  return Weight < UnitWeight * 3 / 2 ? Weight : UnitWeight;
}

void Ticker::finishTick(const siginfo_t &Info, bool Used) {
  if (!wantsSamples()) {
    stop();
  } else if (Info.si_code == POLL_HUP && EventPage) {
    stop();
    // The periods vary a little, so as not to keep step with the program.
    uint64_t Period = TheChannel->Period;
    if (!startEvent(Period - Period / 64 + random(Period / 32), TicksPerEvent,
                    __libc_single_threaded))
      startTimer();
  }
  if (Used && EventPage)
    Resumed = readClock(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t Ticker::random(uint64_t Limit) {
  Seed = Seed * 6364136223846793005 + 1442695040888963407;
  return (Seed >> 32) * Limit >> 32;
}
