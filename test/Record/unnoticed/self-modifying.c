// Code is made writable behind libc's back, and changes its next instruction.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"

int identity(int);
asm(".balign 4096; identity: mov %edi, 1f+1(%rip); 1: mov $0, %eax; ret\n"
    ".balign 4096");

int main(void) {
  assert(!rawCall(SYS_mprotect, (long)identity, 4096,
                  PROT_READ | PROT_WRITE | PROT_EXEC, 0, 0, 0));
  for (int I = 0; I != 20000; ++I) {
    work(300);
    assert(identity(I) == I);
  }
}
