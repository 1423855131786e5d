// Three phases that take the same number of branches at very different speeds.
// A sampler that goes by time alone sees little but the slowest.

#include <stdio.h>
#include <stdlib.h>

enum { Size = 1 << 23, Steps = 3000000 };

int main(int Argc, char **Argv) {
  unsigned *Next = malloc(Size * sizeof(*Next));
  for (unsigned I = 0; I != Size; ++I)
    Next[I] = (I * 1664525 + 1013904223) % Size;

  unsigned long Value = 1;
  for (int Round = 0; Round != 6; ++Round) {
#pragma clang loop unroll(disable) vectorize(disable)
    for (int I = 0; I != Steps; ++I)
      Value = (Value ^ I) * 33 + (Value >> 7);
#pragma clang loop unroll(disable)
    for (int I = 0; I != Steps; ++I)
      Value = (Value + 0x123456789abcdef) / Argc % (I | 1) + Value / (I | 3);
#pragma clang loop unroll(disable)
    for (int I = 0; I != Steps; ++I)
      Value = Next[Value % Size];
  }
  printf("%lu\n", Value);
  free(Next);
}
