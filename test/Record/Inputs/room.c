// room <way> <threads> [<kB>]: starts the threads and sets a limit. Prints how
// many kB it can then map; given a number, maps that much and works on.

#include "work.h"
#include <sys/resource.h>

static pthread_barrier_t Started;

static void *idle(void *Unused) {
  work(200000);
  pthread_barrier_wait(&Started);
  pause();
  return NULL;
}

static void *map(long Size) {
  return mmap(NULL, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
              -1, 0);
}

NOINLINE unsigned afterwards(void) {
  unsigned X = 1;
  while (clock() < CLOCKS_PER_SEC / 4)
    for (int I = 0; I != 1000000; ++I)
      X = X * X + 1;
  return X;
}

int main(int Argc, char **Argv) {
  int Threads = atoi(Argv[2]);
  pthread_attr_t Small;
  pthread_attr_init(&Small);
  pthread_attr_setstacksize(&Small, 65536);
  pthread_barrier_init(&Started, NULL, Threads + 1);
  for (pthread_t Thread; Threads--;)
    assert(!pthread_create(&Thread, &Small, idle, NULL));
  pthread_barrier_wait(&Started);
  work(2000000);

#define WAY(Name) !strcmp(Argv[1], Name)
  struct rlimit Limit = {40 << 20, 50 << 20}, Seen;
  int Resource = WAY("data") ? RLIMIT_DATA : RLIMIT_AS;
  if (WAY("setrlimit") || WAY("data"))
    assert(!setrlimit(Resource, &Limit));
  if (WAY("prlimit"))
    assert(!prlimit(getpid(), Resource, &Limit, NULL));
  if (WAY("syscall"))
    assert(!syscall(SYS_setrlimit, Resource, &Limit));
  assert(!getrlimit(Resource, &Seen));
  assert(WAY("inherited") || !memcmp(&Seen, &Limit, sizeof(Seen)));

  if (Argc > 3) {
    assert(map(atol(Argv[3]) << 10) != MAP_FAILED);
    assert(map(2 << 20) == MAP_FAILED);
    return afterwards() == 0;
  }
  long Size = 0;
  while (map(4096) != MAP_FAILED)
    Size += 4;
  // The stack's size varies with its random start.
  char Text[32];
  return write(1, Text, sprintf(Text, "%ld\n", Size - 16)) < 0;
}
