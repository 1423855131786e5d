// Samples follow the number of branches, and not the time that they take or
// their distance from a system call.
//
// REQUIRES: perf, perf-events
// RUN: %compile %s -o %t
// RUN: llvm-pgo record --source=bursts -F 4000 -o %t.data -- %t
// RUN: %samples %t.data sym quick 20 80 slow 20 80
// RUN: llvm-pgo record --source=bursts -F 4000 -o %t.data -- %t calls
// RUN: %samples %t.data sym quick 33 67 quickToo 33 67

#include "work.h"

#define LOOP(Name, Instructions)                                               \
  NOINLINE void Name(int Times) {                                              \
    unsigned long Value = 3;                                                   \
    _Pragma("nounroll") for (int I = 0; I != Times;                            \
                             ++I) asm volatile(Instructions : "+r"(Value));    \
  }

LOOP(quick, "add %0, %0; add %0, %0")
LOOP(quickToo, "add %0, %0; xor $1, %0")
LOOP(slow, ".rept 20; imul %0, %0; .endr")

int main(int Argc, char **Argv) {
  for (int I = 0; Argc == 1 && I != 20; ++I) {
    quick(1000000);
    slow(1000000);
  }
  for (int I = 0; Argc > 1 && I != 100000; ++I) {
    quick(800);
    quickToo(800);
    getppid();
  }
}
