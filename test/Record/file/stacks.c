// Every stack is the one just after its sample's last branch, through
// prologues, epilogues, tail calls and a function with no frame pointer.
//
// REQUIRES: perf
// RUN: %compile %s -no-pie -o %t
// RUN: llvm-pgo record --source=bursts -F 2000 -o %t.data -- %t
// RUN: perf script -i %t.data -F ip,sym,brstacksym \
// RUN:   | %python %inputs/stacks.py | FileCheck %s --match-full-lines \
// RUN:     --implicit-check-not={{.}}
// CHECK: bare main
// CHECK: inner bare main
// CHECK: inner main
// CHECK: inner outer main
// CHECK: outer main

#define NOINLINE __attribute__((noinline))
#define LOOP(Times)                                                            \
  _Pragma("nounroll") for (int J = 0; J != Times; ++J) asm volatile("")

NOINLINE void inner(void) { LOOP(20); }

NOINLINE void outer(void) {
  LOOP(20);
  inner();
  LOOP(20);
  inner(); // A tail call.
}

void bare(void);
asm(".globl bare; .type bare, @function\n"
    "bare: push %rbp; mov $20, %ebp; 1: dec %ebp; jnz 1b\n"
    "call inner; mov $20, %ebp; 1: dec %ebp; jnz 1b\n"
    "pop %rbp; ret; .size bare, . - bare");

int main(void) {
  for (int I = 0; I != 1000000; ++I) {
    outer();
    bare();
  }
}
