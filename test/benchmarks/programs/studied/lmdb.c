// Stores, reads, scans and deletes records in a temporary LMDB database. The
// parameters are the numbers of keys and operations, and the longest value.

#include "driver.h"
#include <lmdb.h>
#include <string.h>
#include <unistd.h>

static int found(int Status) {
  if (Status && Status != MDB_NOTFOUND)
    exit(1);
  return !Status;
}

static uint64_t operate(MDB_txn *Txn, MDB_dbi Table, int Keys, int Longest) {
  static const char *const Kinds[] = {"user/", "order/", "session/", "item/"};
  static char Payload[256];
  uint32_t Id = randomBelow(Keys), Operation = randomBelow(100);
  char Name[32], *End = stpcpy(Name, Kinds[Id % 4]);
  for (; Id; Id /= 10)
    *End++ = '0' + Id % 10;
  MDB_val Key = {End - Name, Name}, Value = {1 + randomBelow(Longest), Payload};
  if (Operation < 35)
    return found(mdb_put(Txn, Table, &Key, &Value, 0));
  if (Operation < 45)
    return found(mdb_del(Txn, Table, &Key, NULL));
  if (Operation < 90)
    return found(mdb_get(Txn, Table, &Key, &Value)) ? Value.mv_size : 0;
  MDB_cursor *Cursor;
  found(mdb_cursor_open(Txn, Table, &Cursor));
  uint64_t Sum = 0;
  for (int I = 0; I < 20 && found(mdb_cursor_get(Cursor, &Key, &Value,
                                                 I ? MDB_NEXT : MDB_SET_RANGE));
       ++I)
    Sum += Key.mv_size + Value.mv_size;
  mdb_cursor_close(Cursor);
  return Sum;
}

int main(int Argc, char **Argv) {
  int Keys, Operations, Longest;
  readParameters(Argc, Argv, &Keys, &Operations, &Longest);
  char Path[] = "/tmp/lmdb-XXXXXX";
  close(mkstemp(Path));
  MDB_env *Env;
  found(mdb_env_create(&Env));
  found(mdb_env_set_mapsize(Env, 1 << 28));
  found(mdb_env_open(Env, Path, MDB_NOSUBDIR | MDB_NOSYNC | MDB_NOLOCK, 0600));
  unlink(Path);
  uint64_t Sum = 0;
  for (int Done = 0; Done < Operations;) {
    MDB_txn *Txn;
    MDB_dbi Table;
    found(mdb_txn_begin(Env, NULL, 0, &Txn));
    found(mdb_dbi_open(Txn, NULL, 0, &Table));
    for (int I = 0; I < 25000; ++I, ++Done)
      Sum = Sum * 33 + operate(Txn, Table, Keys, Longest);
    found(mdb_txn_commit(Txn));
  }
  mdb_env_close(Env);
  printf("%lx\n", Sum);
}
