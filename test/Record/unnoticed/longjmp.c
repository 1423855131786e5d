// Handlers are left by longjmp, fortified and not, and installers report the
// program's own handlers.
//
// RUN: %compile %s -o %t -D_FORTIFY_SOURCE=2
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <setjmp.h>

static sigjmp_buf Back;

static void leave(int Signal) { siglongjmp(Back, 1); }
static void leaveToo(int Signal, siginfo_t *Info, void *Context) {
  leave(Signal);
}

NOINLINE static void fault(int Times, int SaveMask) {
  for (volatile int I = 0; I != Times; ++I)
    if (!sigsetjmp(Back, SaveMask))
      *(volatile unsigned *)8 = work(500);
}

int main(void) {
  assert(signal(SIGSEGV, leave) == SIG_DFL);
  fault(5000, 1);
  struct sigaction Seen;
  sigaction(SIGSEGV, NULL, &Seen);
  assert(Seen.sa_handler == leave && !(Seen.sa_flags & SA_SIGINFO));

  // This stack is above the frame that is jumped to.
  char Stack[32768];
  sigaltstack(&(stack_t){Stack, 0, sizeof(Stack)}, NULL);
  handle(SIGSEGV, leaveToo, SA_ONSTACK | SA_NODEFER);
  fault(5000, 0);
  assert((void *)signal(SIGSEGV, SIG_DFL) == (void *)leaveToo);
}
