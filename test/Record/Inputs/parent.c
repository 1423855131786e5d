// Greets, and then runs its arguments, if it has any.

#include <stdio.h>
#include <unistd.h>

int main(int Argc, char **Argv) {
  puts("started");
  fflush(stdout);
  return Argc > 1 ? execv(Argv[1], Argv + 1) : 0;
}
