// Generated code changes, and so does the program's own after mprotect.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"

int patched(void);
asm(".balign 4096; patched: mov $0, %eax; ret; .balign 4096");

static void rewrite(unsigned char *Code, int Value) {
  assert(!mprotect(Code, 4096, PROT_READ | PROT_WRITE));
  memcpy(Code, "\xb8....\xc3", 6); // mov $Value, %eax; ret
  memcpy(Code + 1, &Value, 4);
  assert(!mprotect(Code, 4096, PROT_READ | PROT_EXEC));
}

int main(void) {
  void *Generated =
      mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  for (int Value = 0; Value != 20; ++Value) {
    rewrite(Generated, Value);
    if (Value)
      rewrite((void *)patched, Value);
    for (int I = 0; I != 20000; ++I) {
      work(10);
      assert(patched() == Value && ((int (*)(void))Generated)() == Value);
    }
  }
}
