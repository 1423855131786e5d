// Another process replaces code in the middle of a burst, and says so through
// shared memory. The thread that runs the code makes no system call meanwhile.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <fcntl.h>

enum { Last = 3000 };

int value(void);
asm("value: mov $0, %eax; ret");

int main(void) {
  volatile int *Written = mmap(NULL, 4096, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  int Memory = open("/proc/self/mem", O_RDWR);
  if (!fork()) {
    for (int Value = 1; Value <= Last; ++Value) {
      usleep(100);
      char Byte = Value;
      assert(pwrite(Memory, &Byte, 1, (long)value + 1) == 1);
      *Written = Value;
    }
    _exit(0);
  }
  for (int Before = 0; Before != Last;) {
    Before = *Written;
    unsigned char Ahead = value() - Before;
    assert(Ahead <= *Written + 1 - Before);
  }
  wait(NULL);
}
