//===- Thread.cpp - The sampler's state for one thread --------------------===//
//
//   guard | signal stack | sampler's stack | Thread | padding | log
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/Outbox.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/Switch.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/TickSignal.h"
#include <new>
#include <pthread.h>
#include <threads.h>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

/// A handler runs here if it asks for an alternate stack and there is none.
static constexpr uint64_t SignalStackSize = 256 << 10;
static constexpr uint64_t SamplerStackSize = 96 << 10;
static constexpr uint64_t ThreadOffset =
    PageSize + SignalStackSize + SamplerStackSize;
static constexpr uint64_t LogSize = LogCapacity * sizeof(LogEntry);
static constexpr uint64_t MappingSize =
    ThreadOffset + PageSize + LogSize + LogAlignment;
static_assert(sizeof(Thread) <= PageSize);

__thread Scratch sampler::ThreadScratch;
static __thread Thread *Current;

/// Its destructor runs however a thread ends.
static pthread_key_t ExitKey;

/// Mappings of threads that have ended.
static std::atomic<char *> Spares[16];
static std::atomic<uint64_t> NumMappings;

static void unmap(char *Mapping) {
  systemCall(SYS_munmap, Mapping, MappingSize);
  --NumMappings;
}

Thread *Thread::current() { return Current; }

stack_t Thread::signalStack() const {
  return {Mapping + PageSize, 0, SignalStackSize};
}

uint64_t Thread::samplerStackTop() const {
  return reinterpret_cast<uint64_t>(this);
}

LogEntry *Thread::logEnd() const {
  return reinterpret_cast<LogEntry *>(
      alignUp(samplerStackTop() + PageSize + LogSize, LogAlignment));
}

Thread *Thread::allocate() {
  char *Mapping = nullptr;
  for (std::atomic<char *> &Spare : Spares)
    if (!Mapping && Spare)
      Mapping = Spare.exchange(nullptr);
  if (!Mapping) {
    Mapping = mapMemory(MappingSize, MAP_PRIVATE | MAP_STACK);
    if (!Mapping)
      return nullptr;
    ++NumMappings;
    systemCall(SYS_mprotect, Mapping, PageSize, PROT_NONE);
  }
  auto *Result = new (Mapping + ThreadOffset) Thread;
  Result->Mapping = Mapping;
  return Result;
}

void Thread::release() {
  for (std::atomic<char *> &Spare : Spares)
    if (char *Empty = nullptr;
        wantsSamples() && Spare.compare_exchange_strong(Empty, Mapping))
      return;
  unmap(Mapping);
}

void Thread::unmapSpares() {
  for (std::atomic<char *> &Spare : Spares)
    if (char *Mapping = Spare.exchange(nullptr))
      unmap(Mapping);
}

/// A ticker has a page too.
uint64_t Thread::mappedSize() { return NumMappings * (MappingSize + PageSize); }

void Thread::begin(bool Alone) {
  SignalsBlocked Quiet;
  Tid = systemCall(SYS_gettid);
  stack_t Stack = signalStack();
  systemCall(SYS_sigaltstack, &Stack, &ProgramStack);
  pthread_setspecific(ExitKey, this);
  Current = this;
  Ticks.start(Tid, Alone);
}

void Thread::end() {
  if (Sandboxed)
    return;
  SignalsBlocked Quiet;
  Current = nullptr;
  Ticks.stop();
  if (Announced && Tid != ProcessID)
    sendTask(PacketKind::Exit, Tid, ProcessID);
  stack_t Stack = {};
  systemCall(SYS_sigaltstack, 0, &Stack);
  if (Stack.ss_sp != signalStack().ss_sp ||
      !systemCall(SYS_sigaltstack, &ProgramStack, 0))
    release();
}

void Thread::announce(PacketKind Kind, int ParentPid) {
  if (!Announced)
    sendTask(Kind, Tid, ParentPid);
  Announced = true;
}

Thread *Thread::adoptFirst() {
  if (pthread_key_create(
          &ExitKey, [](void *Self) { static_cast<Thread *>(Self)->end(); }))
    return nullptr;
  Thread *Self = allocate();
  if (Self)
    Self->begin(/*Alone=*/true);
  return Self;
}

Thread *Thread::afterFork() {
  Thread *Self = Current;
  if (Self) {
    Self->Tid = ProcessID;
    Self->Announced = false;
    Self->Ticks.start(ProcessID, /*Alone=*/true);
  }
  return Self;
}

static void *runThread(void *Opaque) {
  auto *Self = static_cast<Thread *>(Opaque);
  if (!Sandboxed)
    Self->begin(/*Alone=*/false);
  return Self->Routine(Self->Argument);
}

/// Calls \p Create with a routine and an argument that sample the new thread.
template <typename Creator>
static int createThread(void *(*Routine)(void *), void *Argument,
                        Creator Create) {
  bool IsSampled = isSampling() && isSampledProcess();
  releaseSignals(~uint64_t(0));
  Thread *New = IsSampled && wantsSamples() ? Thread::allocate() : nullptr;
  if (!New)
    return Create(Routine, Argument);
  New->Routine = Routine;
  New->Argument = Argument;
  int Failure = Create(runThread, New);
  if (Failure)
    New->release();
  return Failure;
}

// NOLINTBEGIN(readability-identifier-naming)
INTERPOSER int pthread_create(pthread_t *ID, const pthread_attr_t *Attributes,
                              void *(*Routine)(void *),
                              void *Argument) noexcept {
  static Hidden<int(pthread_t *, const pthread_attr_t *, void *(*)(void *),
                    void *)>
      Real("pthread_create");
  return createThread(Routine, Argument, [&](auto *Start, void *With) {
    return Real.get()(ID, Attributes, Start, With);
  });
}

INTERPOSER int thrd_create(thrd_t *ID, thrd_start_t Routine, void *Argument) {
  // The two kinds of routine return their results in the same register.
  using Start = void *(*)(void *);
  static Hidden<int(thrd_t *, Start, void *)> Real("thrd_create");
  return createThread(
      reinterpret_cast<Start>(reinterpret_cast<uintptr_t>(Routine)), Argument,
      [&](Start Run, void *With) { return Real.get()(ID, Run, With); });
}
// NOLINTEND(readability-identifier-naming)
