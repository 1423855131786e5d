// A program's own SIGPROF timer works, and gets only its own signals.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"

static volatile int Ticks;

static void onTick(int Signal, siginfo_t *Info, void *Context) {
  assert(Info->si_code == SI_KERNEL);
  ++Ticks;
}

int main(void) {
  handle(SIGPROF, onTick, 0);
  setTimer(ITIMER_PROF, 1000);
  while (Ticks < 20)
    work(1000);
  setTimer(ITIMER_PROF, 0);
}
