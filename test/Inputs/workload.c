// A tenth of a CPU second of inlined, indirect, recursive and tail calls.

#include <time.h>

#define OUTLINED __attribute__((noinline))

volatile unsigned Sink;

static inline unsigned mix(unsigned X) {
  if (X % 3 == 0)
    Sink = X;
  return X * 2654435761U >> 7;
}

OUTLINED unsigned leaf(unsigned X) {
  for (unsigned I = 0; I < X % 7; ++I)
    Sink += mix(I);
  return X + 1;
}

OUTLINED unsigned relay(unsigned X) {
  Sink = X;
  return leaf(X + 2);
}

OUTLINED unsigned descend(unsigned Depth) {
  if (!Depth)
    return leaf(Sink);
  Sink = descend(Depth - 1);
  return mix(Depth);
}

OUTLINED void never(void) { Sink = 0; }

unsigned (*volatile Table[])(unsigned) = {leaf, descend};

int main(int Argc, char **Argv) {
  while (clock() < CLOCKS_PER_SEC / 10)
    for (unsigned I = 0; I < 20000; ++I) {
      Sink = relay(I);
      Sink = Table[I % 2](I % 5);
      if (Argc > 5)
        never();
    }
}
