#include <stdio.h>
#include <stdlib.h>

unsigned work(unsigned Rounds);

int main(int Argc, char **Argv) { printf("%u\n", work(atoi(Argv[1]))); }
