// What the recorder's test programs share.

#ifndef LLVM_PGO_TEST_RECORD_WORK_H
#define LLVM_PGO_TEST_RECORD_WORK_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

NOINLINE static unsigned halve(unsigned X) { return X / 2 + 12345; }
NOINLINE static unsigned triple(unsigned X) { return 3 * X + 1; }
static unsigned (*volatile Steps[])(unsigned) = {halve, triple};

/// Takes branches of every kind, for a few nanoseconds a round.
NOINLINE static unsigned work(unsigned Rounds) {
  unsigned X = 27;
  for (unsigned I = 0; I != Rounds; ++I)
    X = I % 3 ? Steps[I & 1](X) : triple(X) ^ I;
  return X;
}

static inline void handle(int Signal, void (*Handler)(int, siginfo_t *, void *),
                          int Flags) {
  struct sigaction Action;
  memset(&Action, 0, sizeof(Action));
  Action.sa_sigaction = Handler;
  Action.sa_flags = SA_SIGINFO | Flags;
  if (!Flags)
    sigfillset(&Action.sa_mask);
  assert(!sigaction(Signal, &Action, NULL));
}

#ifdef __x86_64__
/// A system call that no library can interpose.
static inline long rawCall(long Number, long A, long B, long C, long D, long E,
                           long F) {
  register long R10 asm("r10") = D, R8 asm("r8") = E, R9 asm("r9") = F;
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
}
#endif

/// Has \p Timer send its signal this often; 0 stops it.
static inline void setTimer(int Timer, long Microseconds) {
  struct itimerval Value = {{0, Microseconds}, {0, Microseconds}};
  assert(!syscall(SYS_setitimer, Timer, &Value, NULL));
}

#endif // LLVM_PGO_TEST_RECORD_WORK_H
