// A signal reaches the program once, whether it is sent to the recorder or to
// the whole group, and the recorder lives to pass on the program's status.
//
// RUN: %compile %s -o %t
// RUN: %python %inputs/status.py llvm-pgo record -o %t.data -- %t 2>&1 \
// RUN:   | FileCheck %s
// RUN: %python %inputs/status.py llvm-pgo record -o %t.data -- %t group 2>&1 \
// RUN:   | FileCheck %s
// CHECK: note: {{.*}} recorded
// CHECK: status 41

#include "work.h"

int main(int Argc, char **Argv) {
  sigset_t Set;
  sigemptyset(&Set);
  sigaddset(&Set, SIGTERM);
  sigprocmask(SIG_BLOCK, &Set, NULL);
  kill(Argc > 1 ? 0 : getppid(), SIGTERM);
  sigwaitinfo(&Set, NULL);
  return sigtimedwait(&Set, NULL, &(struct timespec){0, 200000000}) < 0 ? 41
                                                                        : 42;
}
