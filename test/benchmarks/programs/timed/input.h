// What the drivers share. An input is one line of numbers, and then any data.

#ifndef TIMED_INPUT_H
#define TIMED_INPUT_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  char *Numbers;
  /// A null byte follows it.
  char *Data;
  size_t Size;
} Input;

static inline void require(int Holds, const char *What) {
  if (!Holds) {
    fprintf(stderr, "cannot %s\n", What);
    exit(1);
  }
}

static inline Input readInput(int Argc, char **Argv) {
  FILE *File = Argc == 2 ? fopen(Argv[1], "rb") : NULL;
  require(File && !fseek(File, 0, SEEK_END), "open the input");
  size_t Size = ftell(File);
  rewind(File);
  char *Text = (char *)calloc(Size + 1, 1);
  require(Text && fread(Text, 1, Size, File) == Size, "read the input");
  fclose(File);
  char *End = strchr(Text, '\n');
  require(End != NULL, "find the line of numbers");
  *End++ = '\0';
  Input In = {Text, End, Size - (End - Text)};
  return In;
}

static inline int hasNumber(const Input *In) { return *In->Numbers != '\0'; }

static inline int nextNumber(Input *In) {
  char *Start = In->Numbers;
  int Number = strtol(Start, &In->Numbers, 10);
  require(In->Numbers != Start, "read a number");
  return Number;
}

static inline uint64_t mix(uint64_t Sum, uint64_t Word) {
  return ((Sum << 5 | Sum >> 59) ^ Word) * 0x9e3779b97f4a7c15;
}

static inline uint64_t mixBytes(uint64_t Sum, const void *Data, size_t Size) {
  const unsigned char *Bytes = (const unsigned char *)Data;
  for (uint64_t Word; Size >= 8; Bytes += 8, Size -= 8) {
    memcpy(&Word, Bytes, 8);
    Sum = mix(Sum, Word);
  }
  while (Size--)
    Sum = mix(Sum, *Bytes++);
  return Sum;
}

static inline void printSum(uint64_t Sum) { printf("%016" PRIx64 "\n", Sum); }

#endif // TIMED_INPUT_H
