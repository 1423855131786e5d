// What bursts cannot reach has timer samples, and the cause is given.
//
// REQUIRES: x86_64, perf, perf-events
// RUN: %compile %s -o %t
// RUN: %same %t.data %t clone | FileCheck %s -DCAUSE='ran threads or children'
// RUN: %samples %t.data sym unreached 1 100
// RUN: %same %t.data %t handler | FileCheck %s -DCAUSE='installed a fault handler'
// RUN: %samples %t.data sym unreached 1 100
// RUN: %same %t.data %t limit | FileCheck %s -DCAUSE='had a limit on memory'
// RUN: %samples %t.data sym unreached 1 100
// CHECK: status 0
// CHECK: these [[CAUSE]]{{.*}}, and have timer samples with no branches

#include "work.h"
#include <sys/resource.h>

NOINLINE unsigned unreached(void) {
  unsigned X = 1;
  while (clock() < CLOCKS_PER_SEC / 4)
    for (int I = 0; I != 1000000; ++I)
      X = X * X + 1;
  return X;
}

int main(int Argc, char **Argv) {
  long Action[4] = {(long)abort};
  struct rlimit Limit = {40 << 20, 40 << 20};
  if (!strcmp(Argv[1], "handler"))
    rawCall(SYS_rt_sigaction, SIGSEGV, (long)Action, 0, 8, 0, 0);
  else if (!strcmp(Argv[1], "limit"))
    rawCall(SYS_setrlimit, RLIMIT_AS, (long)&Limit, 0, 0, 0, 0);
  else if (rawCall(SYS_clone, SIGCHLD, 0, 0, 0, 0, 0))
    return wait(NULL) < 0;
  return unreached() == 0 || !malloc(20 << 20);
}
