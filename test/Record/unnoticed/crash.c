// A program with no handler dies at its own instruction, also in a burst, and
// never sees a handler. A tracer looks at it as a core dump would.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/user.h>

extern char Crash[];

static void crashAfter(unsigned Rounds) {
  assert(!prctl(PR_SET_DUMPABLE, 0) && !ptrace(PTRACE_TRACEME, 0, 0, 0));
  raise(SIGSTOP);
  work(Rounds);
  assert(signal(SIGSEGV, SIG_DFL) == SIG_DFL);
  work(Rounds);
  asm volatile("Crash: movl $0, 0");
}

int main(void) {
  for (int I = 0; I != 100; ++I) {
    int Child = fork(), Status;
    if (!Child)
      crashAfter(20000 + 100 * I);
    struct user_regs_struct Last = {0};
    while (waitpid(Child, &Status, 0) == Child && WIFSTOPPED(Status)) {
      long Signal = WSTOPSIG(Status) == SIGSTOP ? 0 : WSTOPSIG(Status);
      assert(!ptrace(PTRACE_GETREGS, Child, 0, &Last));
      assert(!ptrace(PTRACE_CONT, Child, 0, Signal));
    }
    assert(WIFSIGNALED(Status) && WTERMSIG(Status) == SIGSEGV);
    assert(Last.rip == (uintptr_t)Crash);
  }
}
