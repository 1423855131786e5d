// loops <kernel> one|threads|forks
//
// Small hot loops, in which a counter costs as much as the work. With threads
// or forks, two run the same one at once.

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))

static volatile unsigned Sink;
static volatile int Length = 1500;

static unsigned scalar(void) {
  unsigned Sum = 1;
  for (long I = 0, N = Length * 100000L; I != N; ++I)
    Sum = (Sum & 4 ? Sum * 5 : Sum >> 2) ^ I;
  return Sum;
}

static NOINLINE void scale(float *restrict To, const float *From, int N) {
  for (int I = 0; I < N; ++I)
    To[I] = To[I] * 0.5f + From[I];
}

static unsigned vector(void) {
  float *To = calloc(Length, sizeof(*To)), *From = calloc(Length, sizeof(*To));
  for (int I = 0; I != 1000000; ++I)
    scale(To, From, Length);
  return To[1];
}

static NOINLINE unsigned countWords(const char *Text) {
  unsigned Count = 0;
  for (; *Text; ++Text)
    Count += *Text == ' ';
  return Count;
}

static unsigned search(void) {
  char *Text = memset(calloc(Length + 1, 1), 'a', Length);
  unsigned Sum = 0;
  for (int I = 0; I != 200000; ++I) {
    Text[I % Length] ^= 'a' ^ ' ';
    Sum += countWords(Text);
  }
  return Sum;
}

static NOINLINE unsigned fibonacci(int N) {
  return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2);
}

static unsigned calls(void) { return fibonacci(Length / 40 + 1); }

static unsigned flip(unsigned X) { return ~X; }
static unsigned grow(unsigned X) { return X * 7; }
unsigned (*Steps[])(unsigned) = {flip, grow};

static unsigned indirect(void) {
  unsigned Sum = 1;
  for (int I = 0; I != 40000000; ++I)
    Sum = Steps[I & 1](Sum);
  return Sum;
}

static void *run(void *Kernel) {
  Sink = !strcmp(Kernel, "scalar")   ? scalar()
         : !strcmp(Kernel, "vector") ? vector()
         : !strcmp(Kernel, "search") ? search()
         : !strcmp(Kernel, "calls")  ? calls()
                                     : indirect();
  return NULL;
}

int main(int Argc, char **Argv) {
  pthread_t Thread;
  int HasThread = !strcmp(Argv[2], "threads") &&
                  !pthread_create(&Thread, NULL, run, Argv[1]);
  if (!strcmp(Argv[2], "forks"))
    fork();
  run(Argv[1]);
  if (HasThread)
    pthread_join(Thread, NULL);
  wait(NULL);
}
