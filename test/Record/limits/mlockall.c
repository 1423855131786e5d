// A program can still lock all its memory within a usual limit.
//
// REQUIRES: perf-events
// RUN: %compile %s -o %t
// RUN: %same %t.data %t | FileCheck %s
// CHECK: status 0
// CHECK: these locked all their memory, and have timer samples

#include "work.h"
#include <sys/resource.h>

int main(void) {
  work(5000000);
  struct rlimit Limit = {8 << 20, 8 << 20};
  setrlimit(RLIMIT_MEMLOCK, &Limit);
  if (!getuid()) // The limit does not bind root.
    assert(!setuid(65534));
  printf("%d\n", mlockall(MCL_CURRENT | MCL_FUTURE));
  while (clock() < CLOCKS_PER_SEC / 5)
    work(1000000);
}
