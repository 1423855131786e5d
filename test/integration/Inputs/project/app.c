#include <stdio.h>
#include <stdlib.h>

unsigned inArchive(unsigned Rounds), inLibrary(unsigned Rounds);

int main(int Argc, char **Argv) {
  if (Argc != 2)
    return 3;
  printf("%u %u\n", inArchive(atoi(Argv[1])), inLibrary(atoi(Argv[1])));
}
