// A library is unloaded, and another of the same shape takes its address.
//
// RUN: %compile %s -shared -fPIC -DVALUE=1 -o %t.1.so
// RUN: %compile %s -shared -fPIC -DVALUE=2 -o %t.2.so
// RUN: %compile %s -o %t
// RUN: %unnoticed %t %t.1.so %t.2.so | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <dlfcn.h>

#ifdef VALUE
int value(void) { return VALUE; }
#else
int main(int Argc, char **Argv) {
  int Reused = 0;
  void *Previous = NULL;
  for (int Round = 0; Round != 40; ++Round) {
    void *Library = dlopen(Argv[1 + Round % 2], RTLD_NOW);
    int (*Value)(void) = dlsym(Library, "value");
    for (int I = 0; I != 300000; ++I)
      assert(Value() == 1 + Round % 2);
    Reused += Value == Previous;
    Previous = Value;
    dlclose(Library);
  }
  assert(Reused);
}
#endif
