// Threads start and end in every way, and share atomics, a lock and
// thread-local storage.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <stdatomic.h>
#include <threads.h>

static atomic_long Atomic, CleanedUp;
static long Locked;
static pthread_mutex_t Lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local volatile long Mine;

static void *count(void *Exit) {
  for (int I = 0; I != 20000; ++I) {
    ++Atomic;
    ++Mine;
    pthread_mutex_lock(&Lock);
    Locked += work(I % 8);
    pthread_mutex_unlock(&Lock);
  }
  if (Exit)
    pthread_exit((void *)Mine);
  return (void *)Mine;
}

static void cleanUp(void *Unused) { ++CleanedUp; }

static void *runForever(void *Spin) {
  pthread_cleanup_push(cleanUp, NULL);
  if (Spin)
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL);
  while (1)
    Spin ? work(1000) : pause();
  pthread_cleanup_pop(0);
}

static int standardThread(void *Unused) { return -(work(100000) % 100); }

int main(void) {
  for (long Round = 0; Round != 12; ++Round) {
    pthread_t Threads[5];
    for (long I = 0; I != 4; ++I)
      assert(!pthread_create(&Threads[I], NULL, count, (void *)(I & 1)));
    assert(!pthread_create(&Threads[4], NULL, runForever, (void *)(Round & 1)));
    for (int I = 0; I != 5; ++I) {
      void *Result;
      if (I == 4)
        pthread_cancel(Threads[I]);
      pthread_join(Threads[I], &Result);
      assert(Result == (I == 4 ? PTHREAD_CANCELED : (void *)20000));
    }
  }
  thrd_t Standard;
  int Result;
  thrd_create(&Standard, standardThread, NULL);
  thrd_join(Standard, &Result);
  printf("%ld %ld %ld %d\n", Atomic, Locked, CleanedUp, Result);
}
