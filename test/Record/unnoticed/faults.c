// A handler sees a fault's own address and registers, once, and can change
// them.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"

// Each case sets %rsi, %rcx and %rax, which translated code borrows, and
// faults. The handler goes on at %r8, and checks the fault's place against %r9.
#define FAULT(Instruction)                                                     \
  asm volatile("mov %%rsp, %%r10; lea 1f(%%rip), %%r9; lea 2f(%%rip), %%r8\n"  \
               "mov $1, %%esi; mov $2, %%ecx; mov $3, %%eax; xor %%edx, "      \
               "%%edx\n" Instruction "\n2: mov %%r10, %%rsp"                   \
               :                                                               \
               :                                                               \
               : "rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "memory")

char Forbidden[4096] __attribute__((aligned(4096)));
static volatile int Faults;

static void onFault(int Signal, siginfo_t *Info, void *Context) {
  greg_t *R = ((ucontext_t *)Context)->uc_mcontext.gregs;
  assert(R[REG_RIP] == R[REG_R9]);
  assert(R[REG_RSI] == 1 && R[REG_RCX] == 2 && R[REG_RAX] == 3);
  assert(Signal == SIGSEGV || Signal == SIGTRAP ||
         (greg_t)Info->si_addr == R[REG_RIP]);
  R[REG_RIP] = R[REG_R8];
  ++Faults;
}

#define CASE(Instruction) work(150), ({ FAULT(Instruction); })

int main(void) {
  static char Stack[65536];
  sigaltstack(&(stack_t){Stack, 0, sizeof(Stack)}, NULL);
  mprotect(Forbidden, sizeof(Forbidden), PROT_NONE);
  handle(SIGSEGV, onFault, SA_ONSTACK);
  handle(SIGILL, onFault, 0);
  handle(SIGTRAP, onFault, 0);
  for (int I = 0; I != 2000; ++I) {
    handle(SIGFPE, onFault, SA_RESETHAND);
    CASE("1: div %%edx");
    CASE("1: mov (%%rdx), %%rdx");
    CASE("1: addl $1, Forbidden(%%rip)");
    CASE("1: call *Forbidden(%%rip)");
    CASE("1: jmp *(%%rdx)");
    CASE("lea Forbidden+64(%%rip), %%rsp; 1: call 2f");
    CASE("lea Forbidden+64(%%rip), %%rsp; 1: call *%%r8");
    CASE("lea Forbidden+64(%%rip), %%rsp; 1: ret");
    CASE("xor %%r9, %%r9; jmp *%%rdx");
    CASE("1: ud2");
    CASE("int3; 1:");
  }
  assert(Faults == 22000);
}
