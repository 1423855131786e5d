//===- ThreadCreation.cpp - The threads that a program starts -------------===//

#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/Startup.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/TickSignal.h"
#include <pthread.h>
#include <threads.h>

using namespace llvm::pgo::sampler;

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
