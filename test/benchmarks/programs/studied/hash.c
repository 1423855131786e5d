// Counts the words of a text and the pairs of them with uthash, and ranks both
// with qsort.

#include "driver.h"
#include <ctype.h>
#include <uthash.h>

struct Entry {
  const char *Text;
  unsigned Length, Id, Count, Pair[2];
  UT_hash_handle hh;
};

static int byCount(const void *Left, const void *Right) {
  const struct Entry *A = *(struct Entry *const *)Left;
  const struct Entry *B = *(struct Entry *const *)Right;
  if (A->Count != B->Count)
    return A->Count < B->Count ? 1 : -1;
  return (A->Id > B->Id) - (A->Id < B->Id);
}

static void rankAndFree(struct Entry *Table) {
  size_t Size = HASH_COUNT(Table), I = 0;
  struct Entry **Ranked = calloc(Size + 1, sizeof(struct Entry *));
  for (struct Entry *E = Table; E; E = E->hh.next)
    Ranked[I++] = E;
  HASH_CLEAR(hh, Table);
  qsort(Ranked, Size, sizeof(struct Entry *), byCount);
  uint64_t Sum = 0;
  for (I = 0; I < Size; ++I) {
    Sum = Sum * 33 + Ranked[I]->Id + Ranked[I]->Count;
    free(Ranked[I]);
  }
  free(Ranked);
  printf("%zu %lx\n", Size, Sum);
}

static void count(const char *Text, int (*IsLetter)(int)) {
  struct Entry *Words = NULL, *Pairs = NULL, *E;
  unsigned Pair[2] = {0, 0};
  while (*Text) {
    unsigned Length = 0;
    while (IsLetter((unsigned char)Text[Length]))
      ++Length;
    if (!Length) {
      ++Text;
      continue;
    }
    HASH_FIND(hh, Words, Text, Length, E);
    if (!E) {
      E = malloc(sizeof(*E));
      *E = (struct Entry){Text, Length, HASH_COUNT(Words)};
      HASH_ADD_KEYPTR(hh, Words, Text, Length, E);
    }
    ++E->Count;
    Text += Length;
    Pair[0] = Pair[1];
    Pair[1] = E->Id;
    HASH_FIND(hh, Pairs, Pair, sizeof(Pair), E);
    if (!E) {
      E = malloc(sizeof(*E));
      *E = (struct Entry){.Id = HASH_COUNT(Pairs), .Pair = {Pair[0], Pair[1]}};
      HASH_ADD(hh, Pairs, Pair, sizeof(Pair), E);
    }
    ++E->Count;
  }
  rankAndFree(Words);
  rankAndFree(Pairs);
}

int main(int Argc, char **Argv) {
  size_t Size;
  char *Text = readInput(Argc, Argv, &Size);
  count(Text, isalnum);
  count(Text, isgraph);
  free(Text);
}
