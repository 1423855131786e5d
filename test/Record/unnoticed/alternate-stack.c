// Handlers run on the program's alternate stack, and nothing else does.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <setjmp.h>

static char Stack[32768];
static sigjmp_buf Back;

static void onSignal(int Signal, siginfo_t *Info, void *Context) {
  char Here;
  assert(&Here > Stack && &Here < Stack + sizeof(Stack));
  stack_t Seen;
  assert(!sigaltstack(NULL, &Seen) && Seen.ss_flags == SS_ONSTACK);
  assert(sigaltstack(&Seen, NULL) == -1 && errno == EPERM);
  if (Signal == SIGSEGV)
    siglongjmp(Back, 1);
  work(10000);
  if (Signal == SIGUSR1)
    raise(SIGUSR2);
  assert(Info->si_signo == Signal);
}

NOINLINE static int overflow(volatile int Depth) {
  return overflow(Depth + 1) + Depth;
}

int main(void) {
  stack_t Seen;
  assert(!sigaltstack(NULL, &Seen) && Seen.ss_flags == SS_DISABLE);
  assert(sigaltstack(&(stack_t){Stack, 0, 16}, NULL) == -1 && errno == ENOMEM);
  assert(!sigaltstack(&(stack_t){Stack, 0, sizeof(Stack)}, NULL));
  assert(!sigaltstack(NULL, &Seen) && Seen.ss_sp == Stack && !Seen.ss_flags);
  handle(SIGUSR1, onSignal, SA_ONSTACK);
  handle(SIGUSR2, onSignal, SA_ONSTACK);
  handle(SIGSEGV, onSignal, SA_ONSTACK);
  for (int I = 0; I != 300; ++I)
    raise(SIGUSR1);
  for (volatile int I = 0; I != 10; ++I)
    if (!sigsetjmp(Back, 1))
      overflow(0);

  memset(Stack, 0, sizeof(Stack));
  work(5000000);
  for (size_t I = 0; I != sizeof(Stack); ++I)
    assert(!Stack[I]);
}
