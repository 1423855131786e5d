// The sampler has no descriptor for the program to close, and never takes the
// lowest free one, even as threads start.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <fcntl.h>

static void *brief(void *Unused) { return (void *)(long)work(20000); }

static void *startThreads(void *Done) {
  for (int I = 0; I != 200; ++I) {
    pthread_t Thread;
    pthread_create(&Thread, NULL, brief, NULL);
    pthread_join(Thread, NULL);
  }
  *(volatile int *)Done = 1;
  return NULL;
}

int main(void) {
  printf("%d\n", open("/dev/null", O_RDONLY));
  volatile int Done = 0;
  pthread_t Thread;
  pthread_create(&Thread, NULL, startThreads, (void *)&Done);
  while (!Done) {
    closefrom(3);
    work(100);
    assert(open("/dev/null", O_RDONLY) == 3);
  }
}
