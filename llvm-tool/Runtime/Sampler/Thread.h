//===- Thread.h - The sampler's state for one thread ----------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_THREAD_H
#define LLVM_PGO_RUNTIME_SAMPLER_THREAD_H

#include "Runtime/Sampler/Channel.h"
#include "Runtime/Sampler/Log.h"
#include "Runtime/Sampler/Ticker.h"

namespace llvm::pgo::sampler {

/// Sums over a thread's recent bursts, in which the older ones fade.
struct CutHistory {
  uint64_t Branches = 0, Cuts = 0;
};

/// A thread lives in a mapping of its own, with its stacks and its log: the
/// program's stack may have no room even for a signal frame.
class Thread {
public:
  /// Null in a thread that is not sampled.
  static Thread *current();

  /// Starts to sample the thread that loads the sampler.
  static Thread *adoptFirst();
  /// Starts again in the child's only thread, which has its signals blocked.
  static Thread *afterFork();

  /// Null if there is no memory.
  static Thread *allocate();
  void release();
  static void unmapSpares();
  /// The address space that all threads take.
  static uint64_t mappedSize();

  /// Called by the thread itself.
  void begin(bool Alone);
  void end();

  /// Tells the recorder of the thread, unless that has been done.
  void announce(PacketKind Kind, int ParentPid);

  /// The alternate signal stack, as the kernel knows it.
  stack_t signalStack() const;
  /// The top of the stack for the sampler's own code in a burst.
  uint64_t samplerStackTop() const;
  /// The end of LogCapacity entries.
  LogEntry *logEnd() const;

  int Tid = 0;
  Ticker Ticks;
  CutHistory Cuts;
  /// The alternate signal stack, as the program knows it.
  stack_t ProgramStack = {nullptr, SS_DISABLE, 0};

  /// Ticks in a row at which a fault would not have reached the dispatcher.
  unsigned UnguardedTicks = 0;
  bool InBurst = false;
  /// Where in the cache the burst has met a fault, or 0.
  uint64_t Fault = 0;
  /// Signals that the burst could not block, and that were sent meanwhile.
  uint64_t DeferredSignals = 0;
  siginfo_t Deferred[SIGSEGV + 1];

  /// What the program asked the thread to run.
  void *(*Routine)(void *) = nullptr;
  void *Argument = nullptr;

private:
  char *Mapping = nullptr;
  bool Announced = false;
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_THREAD_H
