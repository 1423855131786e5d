// Code that has run in bursts faults once it may no longer be executed.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t syscall | FileCheck %s
// RUN: %unnoticed %t pkey_mprotect | FileCheck %s
// CHECK: status 0

#include "work.h"

int value(void);
asm(".balign 4096; value: mov $1, %eax; ret; .balign 4096");

static void returnZero(int Signal, siginfo_t *Info, void *Context) {
  greg_t *R = ((ucontext_t *)Context)->uc_mcontext.gregs;
  R[REG_RAX] = 0;
  R[REG_RIP] = *(greg_t *)R[REG_RSP];
  R[REG_RSP] += 8;
}

int main(int Argc, char **Argv) {
  handle(SIGSEGV, returnZero, 0);
  for (int I = 0; I != 1000000; ++I)
    assert(value() == 1);
  assert(!(strcmp(Argv[1], "syscall")
               ? pkey_mprotect(value, 4096, PROT_READ, -1)
               : syscall(SYS_mprotect, value, 4096, PROT_READ)));
  for (int I = 0; I != 10000; ++I) {
    work(300);
    assert(value() == 0);
  }
}
