// Coroutines switch between stacks that have no room for a signal frame.
//
// RUN: %compile %s -o %t -Wl,-z,now
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"

static ucontext_t Main, Coroutine;
static unsigned Sum;

static void generate(void) {
  for (unsigned I = 0;; ++I) {
    Sum += work(2000 + I);
    swapcontext(&Coroutine, &Main);
  }
}

int main(void) {
  char *Pages = mmap(NULL, 8192, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(Pages, 4096, PROT_NONE);
  getcontext(&Coroutine);
  Coroutine.uc_stack = (stack_t){Pages + 4096, 0, 256};
  makecontext(&Coroutine, generate, 0);
  for (int I = 0; I != 3000; ++I)
    swapcontext(&Main, &Coroutine);
  printf("%u\n", Sum);
}
