// Applies a log of operations to a hash database and to a B+ tree. A line is a
// letter, a key, a tab and a value. The number is that of the rounds.

#include "input.h"
#include <tcbdb.h>
#include <tchdb.h>
#include <unistd.h>

static uint64_t scan(uint64_t Sum, TCBDB *Tree, const char *Key, int Length) {
  BDBCUR *Cursor = tcbdbcurnew(Tree);
  bool Found = tcbdbcurjump(Cursor, Key, Length);
  for (int Rows = 0, Size; Found && Rows < 20; ++Rows) {
    if (tcbdbcurval3(Cursor, &Size))
      Sum = mix(Sum, Size);
    Found = tcbdbcurnext(Cursor);
  }
  tcbdbcurdel(Cursor);
  return Sum;
}

static uint64_t apply(uint64_t Sum, TCHDB *Hash, TCBDB *Tree, const char *Line,
                      const char *End) {
  const char *Key = Line + 1, *Value = strchr(Line, '\t') + 1;
  int Length = Value - 1 - Key, Size = End - Value;
  if (*Line == 'P')
    return Sum + tchdbput(Hash, Key, Length, Value, Size) +
           tcbdbput(Tree, Key, Length, Value, Size);
  if (*Line == 'D')
    return Sum + tchdbout(Hash, Key, Length) + tcbdbout(Tree, Key, Length);
  if (*Line == 'S')
    return scan(Sum, Tree, Key, Length);
  char *Row = tchdbget(Hash, Key, Length, &Size);
  if (Row)
    Sum = mixBytes(Sum, Row, Size);
  free(Row);
  return tcbdbget3(Tree, Key, Length, &Size) ? mix(Sum, Size) : Sum;
}

int main(int Argc, char **Argv) {
  Input In = readInput(Argc, Argv);
  char HashFile[] = "hash-XXXXXX", TreeFile[] = "tree-XXXXXX";
  require(!close(mkstemp(HashFile)) && !close(mkstemp(TreeFile)), "make files");
  TCHDB *Hash = tchdbnew();
  TCBDB *Tree = tcbdbnew();
  bool Opened = tchdbopen(Hash, HashFile, HDBOWRITER | HDBOCREAT) &&
                tcbdbopen(Tree, TreeFile, BDBOWRITER | BDBOCREAT);
  unlink(HashFile);
  unlink(TreeFile);
  require(Opened, "open the databases");
  uint64_t Sum = 0;
  for (int Round = nextNumber(&In); Round > 0; --Round)
    for (char *Line = In.Data, *End; (End = strchr(Line, '\n')); Line = End + 1)
      Sum = apply(Sum, Hash, Tree, Line, End);
  printSum(mix(mix(Sum, tchdbrnum(Hash)), tcbdbrnum(Tree)));
  tchdbdel(Hash);
  tcbdbdel(Tree);
}
