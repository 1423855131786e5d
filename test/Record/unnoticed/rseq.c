// A restartable sequence runs in place, where the kernel can abort it. Threads
// that share a CPU would otherwise lose increments.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <sched.h>
#include <sys/rseq.h>

static long Counter;

NOINLINE static void increment(void) {
  asm volatile(".pushsection __rseq_cs, \"aw\"; .balign 32\n"
               "3: .long 0, 0; .quad 1f, 2f - 1f, 4f; .popsection\n"
               "0: lea 3b(%%rip), %%rax; mov %%rax, %%fs:8(%[Area])\n"
               "1: mov %[Counter], %%rax; mov $20, %%ecx\n"
               "5: dec %%ecx; jnz 5b\n"
               "inc %%rax; mov %%rax, %[Counter]\n"
               "2: jmp 6f\n"
               ".long %c[Signature]; 4: jmp 0b; 6:"
               : [Counter] "+m"(Counter)
               : [Area] "r"(__rseq_offset), [Signature] "i"(RSEQ_SIG)
               : "rax", "rcx", "cc");
}

static void *count(void *Unused) {
  for (int I = 0; I != 1000000; ++I) {
    work(8);
    increment();
  }
  return NULL;
}

/// Preempts the others often.
static void *interrupt(void *Unused) {
  while (1) {
    usleep(20);
    increment();
    __atomic_fetch_sub(&Counter, 1, __ATOMIC_RELAXED);
  }
}

int main(void) {
  if (!__rseq_size)
    return work(10000000) == 0;
  cpu_set_t One;
  CPU_ZERO(&One);
  CPU_SET(sched_getcpu(), &One);
  assert(!sched_setaffinity(0, sizeof(One), &One));
  pthread_t Threads[4];
  for (int I = 0; I != 4; ++I)
    pthread_create(&Threads[I], NULL, I ? count : interrupt, NULL);
  for (int I = 1; I != 4; ++I)
    pthread_join(Threads[I], NULL);
  pthread_cancel(Threads[0]);
  pthread_join(Threads[0], NULL);
  printf("%ld\n", Counter);
}
