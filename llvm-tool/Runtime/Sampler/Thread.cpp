//===- Thread.cpp - The sampler's state for one thread --------------------===//
//
//   guard | signal stack | sampler's stack | Thread | padding | log
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/Outbox.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/System.h"
#include <new>
#include <pthread.h>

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
