// No mapping is both writable and executable.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"

int main(void) {
  work(10000000);
  FILE *Maps = fopen("/proc/self/maps", "r");
  for (char Mode[5]; fscanf(Maps, "%*s %4s%*[^\n]", Mode) == 1;)
    assert(Mode[1] != 'w' || Mode[2] != 'x');
}
