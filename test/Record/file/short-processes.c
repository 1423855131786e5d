// Processes and threads that live for less than a period are sampled in
// proportion: each kind below does a third of the work.
//
// REQUIRES: perf, perf-events
// RUN: %compile %s -o %t
// RUN: llvm-pgo record --source=bursts -F 1000 -o %t.data -- %t
// RUN: %samples %t.data sym inMain 15 55 inChild 15 55 inThread 15 55

#include "work.h"

#define LOOP(Name)                                                             \
  NOINLINE void *Name(void *Unused) {                                          \
    unsigned long Value = 3;                                                   \
    _Pragma("nounroll") for (int I = 0; I != 400000; ++I) asm volatile(        \
        "imul %0, %0 # " #Name : "+r"(Value));                                 \
    return NULL;                                                               \
  }

LOOP(inMain)
LOOP(inChild)
LOOP(inThread)

int main(void) {
  for (int I = 0; I != 300; ++I) {
    inMain(NULL);
    if (!fork())
      _exit(inChild(NULL) != NULL);
    wait(NULL);
    pthread_t Thread;
    pthread_create(&Thread, NULL, inThread, NULL);
    pthread_join(Thread, NULL);
  }
}
