// Flags, the red zone, x87 and AVX registers, rounding modes and errno last
// across branches of every kind.
//
// RUN: %compile %s -o %t -mavx -mno-red-zone -lm
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <fenv.h>
#include <immintrin.h>

/// Returns the flags and the red zone as they are after some branches.
NOINLINE static uint64_t branchAbout(uint64_t Flags) {
  uint64_t Low, High;
  asm volatile("push %[Flags]; popf; mov $200, %%ecx\n"
               "mov %[Flags], -128(%%rsp); mov %[Flags], -16(%%rsp)\n"
               "1: jmp 2f\n"
               "3: ret\n"
               "2: call 3b; lea 3b(%%rip), %%rax; call *%%rax\n"
               "lea 4f(%%rip), %%rax; jmp *%%rax\n"
               "4: jc 5f; 5: jo 6f; 6: jrcxz 7f; loop 1b\n"
               "7: mov -128(%%rsp), %[Low]; mov -16(%%rsp), %[High]\n"
               "pushf; pop %[Flags]; cld"
               : [Flags] "+r"(Flags), [Low] "=&r"(Low), [High] "=&r"(High)
               :
               : "rax", "rcx", "cc");
  return Flags * 3 + Low * 5 + High * 7;
}

int main(void) {
  uint64_t Sum = 0;
  for (uint64_t I = 0; I != 16384; ++I)
    Sum = Sum * 31 + branchAbout(I & 0xcd5);

  fesetround(FE_UPWARD);
  errno = EDOM;
  long double Extended = 1;
  __m256d Vector = {1, 2, 3, 4};
#pragma clang loop unroll(disable)
  for (int I = 1; I != 5000000; ++I) {
    Extended = Extended * 0.99L + I;
    Vector = Vector * 0.99 + I;
    assert(*(volatile int *)&errno == EDOM);
  }
  printf("%lx %La %a %a %x\n", Sum, Extended, Vector[0], Vector[3],
         fetestexcept(FE_ALL_EXCEPT));
}
