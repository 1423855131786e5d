// Children are made by fork, vfork and posix_spawn, and some exec, while
// another thread is in bursts.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <spawn.h>

static void *spin(void *Unused) {
  while (1)
    work(1000);
}

static void report(int Child) {
  int Status;
  assert(waitpid(Child, &Status, 0) == Child);
  printf("%x\n", Status);
}

int main(int Argc, char **Argv) {
  if (Argc > 1)
    return work(200000) % 100;
  pthread_t Thread;
  pthread_create(&Thread, NULL, spin, NULL);
  char *Again[] = {Argv[0], "again", NULL};
  for (int I = 0; I != 8; ++I) {
    int Child = fork();
    if (!Child) {
      unsigned Result = work(200000 + I);
      if (I & 1)
        execv(Again[0], Again);
      _exit(Result % 100);
    }
    report(Child);
    if (!(Child = vfork())) {
      work(50000);
      execv(Again[0], Again);
    }
    report(Child);
    assert(!posix_spawn(&Child, Again[0], NULL, NULL, Again, environ));
    report(Child);
  }
  assert(waitpid(-1, NULL, __WALL) == -1 && errno == ECHILD);
}
