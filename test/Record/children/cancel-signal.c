// Signal 32 carries ticks, and is still inherited and delivered as it would be
// without them, whether it was ignored or not.
//
// RUN: %compile %s -o %t
// RUN: %compile %s -static -o %t.static
// RUN: %t.static set 1 %unnoticed %t thread %t.static show | FileCheck %s -DIS=1
// RUN: %t.static set 1 %unnoticed %t alone %t.static show | FileCheck %s -DIS=1
// RUN: %t.static set 0 %unnoticed %t thread %t.static show | FileCheck %s -DIS=0
// CHECK: disposition [[IS]]
//
// RUN: %t.static set 1 %unnoticed %t kill | FileCheck %s --check-prefix=LIVES
// LIVES: status 0
// RUN: %t.static set 0 %unnoticed %t kill | FileCheck %s --check-prefix=DIES
// DIES: status -32
//
// A program may also set it through syscall, or take the signal that stands in.
// RUN: %t.static set 0 %unnoticed %t reset | FileCheck %s --check-prefix=LIVES
// RUN: %t.static set 1 %unnoticed %t block | FileCheck %s --check-prefix=LIVES
// RUN: %t.static set 1 %unnoticed %t handle | FileCheck %s --check-prefix=LIVES
//
// RUN: %t.static set 1 %unnoticed %t alone %t status | FileCheck %s --check-prefix=KEPT
// KEPT: SigIgn: {{.*[89a-f].{7}$}}

#include "work.h"

static void *nothing(void *Unused) { return NULL; }
static void unexpected(int Signal) { abort(); }

int main(int Argc, char **Argv) {
#define MODE(Name) !strcmp(Argv[1], Name)
  long Action[4] = {0};
  if (MODE("set")) {
    Action[0] = atoi(Argv[2]);
    rawCall(SYS_rt_sigaction, 32, (long)Action, 0, 8, 0, 0);
    return execvp(Argv[3], Argv + 3);
  }
  if (MODE("show")) {
    rawCall(SYS_rt_sigaction, 32, 0, (long)Action, 8, 0, 0);
    return printf("disposition %ld\n", Action[0]) < 0;
  }
  work(5000000);
  sigset_t Set;
  sigfillset(&Set);
  if (MODE("thread") || MODE("kill")) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, nothing, NULL);
    pthread_join(Thread, NULL);
  }
  if (MODE("reset"))
    assert(!syscall(SYS_rt_sigaction, 32, Action, NULL, 8));
  if (MODE("block"))
    sigprocmask(SIG_BLOCK, &Set, NULL);
  if (MODE("handle"))
    assert(signal(SIGRTMAX, unexpected) == SIG_DFL);
  work(5000000);
  assert(!sigpending(&Set) && !sigismember(&Set, SIGRTMAX));
  if (MODE("kill"))
    kill(getpid(), 32);
  FILE *Status = fopen("/proc/self/status", "r");
  for (char Line[256]; MODE("status") && fgets(Line, sizeof(Line), Status);)
    if (strstr(Line, "SigIgn"))
      fputs(Line, stdout);
  return Argc > 2 ? execv(Argv[2], Argv + 2) : 0;
}
