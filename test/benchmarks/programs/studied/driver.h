// What the drivers share: reading an input, random numbers and a checksum.

#ifndef STUDIED_DRIVER_H
#define STUDIED_DRIVER_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/// The text of the file that is the program's one argument.
static inline char *readInput(int Argc, char **Argv, size_t *Size) {
  FILE *File = Argc == 2 ? fopen(Argv[1], "rb") : NULL;
  if (!File || fseek(File, 0, SEEK_END))
    exit(2);
  *Size = ftell(File);
  char *Text = (char *)calloc(*Size + 1, 1);
  if (!Text || fseek(File, 0, SEEK_SET) || fread(Text, 1, *Size, File) != *Size)
    exit(2);
  fclose(File);
  return Text;
}

static uint64_t RandomState;

/// Reads an input that holds a seed for randomBelow() and three parameters.
static inline void readParameters(int Argc, char **Argv, int *A, int *B,
                                  int *C) {
  size_t Size;
  char *Text = readInput(Argc, Argv, &Size), *Next = Text;
  RandomState = strtoull(Next, &Next, 10);
  *A = (int)strtol(Next, &Next, 10);
  *B = (int)strtol(Next, &Next, 10);
  *C = (int)strtol(Next, &Next, 10);
  free(Text);
}

static inline uint32_t randomBelow(uint32_t Limit) {
  RandomState = RandomState * 6364136223846793005u + 1442695040888963407u;
  return (RandomState >> 32) * Limit >> 32;
}

static inline uint64_t checksum(uint64_t Sum, const void *Data, size_t Size) {
  for (size_t I = 0; I < Size; ++I)
    Sum = Sum * 33 + ((const unsigned char *)Data)[I];
  return Sum;
}

#endif
