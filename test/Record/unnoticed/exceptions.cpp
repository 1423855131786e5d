// Exceptions unwind through frames that were entered in a burst.
//
// RUN: %compile %s -o %t --driver-mode=g++
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0

#include "work.h"
#include <stdexcept>

static unsigned Sum;

struct Guard {
  ~Guard() { Sum += work(20); }
};

NOINLINE static void descend(int Depth) {
  Guard Counted;
  if (!Depth)
    throw std::runtime_error(std::to_string(Sum));
  descend(Depth - 1);
}

int main() {
  for (int I = 0; I != 4000; ++I) {
    try {
      descend(I % 7);
    } catch (const std::exception &Caught) {
      Sum += atol(Caught.what());
    }
  }
  printf("%u\n", Sum);
}
