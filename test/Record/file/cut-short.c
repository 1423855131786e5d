// The file is valid whatever ends the recording.
//
// REQUIRES: perf
// RUN: %compile %s -o %t
// DEFINE: %{record} = llvm-pgo record --source=bursts -F 2000 -o %t.data --
// DEFINE: %{valid} = %samples %t.data sym work 10 100
//
// RUN: %python %inputs/status.py %{record} %t crash | FileCheck %s -DSTATUS=-11
// RUN: %{valid}
// RUN: %python %inputs/status.py %{record} %t kill | FileCheck %s -DSTATUS=-9
// RUN: %{valid}
// RUN: %python %inputs/status.py %{record} %t %t.data \
// RUN:   | FileCheck %s -DSTATUS=-9
// RUN: %{valid}
//
// A limit on the file's size stands for a full disk.
// RUN: (ulimit -f 100; %python %inputs/status.py %{record} %t end 2>&1) \
// RUN:   | FileCheck %s --check-prefixes=FULL,CHECK -DSTATUS=3
// RUN: %{valid}
// FULL: warning: {{.*}}.data: recording stopped early: File too large
// CHECK: status [[STATUS]]

#include "work.h"
#include <sys/stat.h>

int main(int Argc, char **Argv) {
  work(30000000);
  if (!strcmp(Argv[1], "crash"))
    *(volatile int *)8 = 0;
  if (!strcmp(Argv[1], "kill"))
    raise(SIGKILL);
  // Kills the recorder too, once that has written something.
  for (struct stat File; !stat(Argv[1], &File); work(100000))
    if (File.st_size > 1000000)
      kill(0, SIGKILL);
  return 3;
}
