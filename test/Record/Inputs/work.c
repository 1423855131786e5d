// Works for as many rounds as its argument says.

#include "work.h"

int main(int Argc, char **Argv) { printf("%u\n", work(atoi(Argv[1]))); }
