// Ticks do not pile up in a thread that blocks them behind libc's back: the
// kernel would end it with SIGIO.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <sys/resource.h>

int main(void) {
  work(2000000);
  struct rlimit Limit;
  getrlimit(RLIMIT_SIGPENDING, &Limit);
  Limit.rlim_cur = 2000;
  setrlimit(RLIMIT_SIGPENDING, &Limit);
  uint64_t All = -1;
  syscall(SYS_rt_sigprocmask, SIG_BLOCK, &All, NULL, sizeof(All));
  while (clock() < CLOCKS_PER_SEC / 4)
    work(100000);
  syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &All, NULL, sizeof(All));
  printf("%u\n", work(1000000));
}
