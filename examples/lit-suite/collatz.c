// Prints the number up to a limit whose Collatz sequence is the longest.

#include <stdio.h>
#include <stdlib.h>

static unsigned countSteps(unsigned long N) {
  unsigned Steps = 0;
  for (; N != 1; ++Steps)
    N = N % 2 ? 3 * N + 1 : N / 2;
  return Steps;
}

int main(int Argc, char **Argv) {
  unsigned long Limit = Argc == 2 ? strtoul(Argv[1], NULL, 10) : 0, Best = 1;
  if (!Limit) {
    fputs("usage: collatz <limit>\n", stderr);
    return 2;
  }
  unsigned Most = 0;
  for (unsigned long N = 2; N <= Limit; ++N) {
    unsigned Steps = countSteps(N);
    if (Steps > Most) {
      Most = Steps;
      Best = N;
    }
  }
  printf("%lu takes %u steps\n", Best, Most);
  return 0;
}
