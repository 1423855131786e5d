// Counts the distinct words in a stream that its argument seeds: a stand-in for
// a service whose load differs from host to host.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Slots = 1 << 17, Longest = 8 };

static char Table[Slots][Longest];

static unsigned hashWord(const char *Word) {
  unsigned Hash = 5381;
  while (*Word)
    Hash = Hash * 33 ^ (unsigned char)*Word++;
  return Hash * 2654435761u >> 15;
}

__attribute__((noinline)) static int insertWord(const char *Word) {
  for (unsigned Slot = hashWord(Word);; Slot = (Slot + 1) % Slots) {
    if (!memcmp(Table[Slot], Word, Longest))
      return 0;
    if (!Table[Slot][0]) {
      memcpy(Table[Slot], Word, Longest);
      return 1;
    }
  }
}

int main(int Argc, char **Argv) {
  unsigned long State = Argc == 2 ? strtoul(Argv[1], NULL, 10) : 0;
  unsigned Letters = 3 + State % 2, Distinct = 0;
  for (int Round = 0; Round != 5000000; ++Round) {
    char Word[Longest] = "";
    State = State * 6364136223846793005 + 1442695040888963407;
    for (unsigned I = 0; I <= (State >> 20) % Longest % 7; ++I)
      Word[I] = (char)('a' + (State >> (56 - 4 * I) & 255) % Letters);
    Distinct += insertWord(Word);
  }
  printf("%u\n", Distinct);
  return 0;
}
