//===- Ticker.h - Interrupts a thread as it uses CPU time -----------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_TICKER_H
#define LLVM_PGO_RUNTIME_SAMPLER_TICKER_H

#include <csignal>
#include <cstdint>

namespace llvm::pgo::sampler {

/// The weight of a tick that stands for one Channel::Period.
constexpr uint64_t UnitWeight = 256;

/// The signal that glibc keeps for pthread_cancel.
constexpr int CancelSignal = 32;

/// Sends ticks to one thread. Only that thread may use it, and with its signals
/// blocked.
class Ticker {
public:
  /// What carries the ticks of all threads. A change needs a new start.
  static inline int Signal = CancelSignal;

  /// \p Alone says that the process has no other thread.
  void start(int Tid, bool Alone);
  void stop();

  /// How much of the program's own running time a tick stands for; 0 if it is
  /// to be ignored.
  uint64_t weigh(const siginfo_t &Info, const ucontext_t &Context);

  /// Ends the handling of a tick. \p Used says that it started a burst.
  void finishTick(const siginfo_t &Info, bool Used);

  /// A number below \p Limit.
  uint64_t random(uint64_t Limit);

private:
  bool startEvent(uint64_t Period, unsigned Count, bool Alone);
  void startTimer();

  int Tid = 0;
  /// The mapped page that keeps a perf event alive.
  long EventPage = 0;
  int Timer = -1;
  uint64_t TimerWeight = 0;
  /// The thread's CPU time when its last burst ended.
  uint64_t Resumed = 0;
  uint64_t Seed = 0;
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_TICKER_H
