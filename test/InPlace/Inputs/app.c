#include <stdio.h>
#include <stdlib.h>

unsigned step(unsigned State), rare(unsigned State);

int main(int Argc, char **Argv) {
  if (Argc != 2)
    return 3;
  unsigned State = 1;
  for (long Rounds = atol(Argv[1]); Rounds; --Rounds)
    State = step(State);
  printf("%u\n", State ? State : rare(State));
}
