// A child writes the records that it inherited, and leaves a main that it never
// entered. Each call still counts once, whichever process writes first.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %xray-cc %s -o app
// RUN: %xray-basic ./app && mv trace.* child-first
// RUN: llvm-pgo graph child-first -m app -v count 2>&1 | FileCheck %s
// RUN: %xray-basic ./app parent-first | cat && mv trace.* parent-first
// RUN: llvm-pgo graph parent-first -m app -v count 2>&1 | FileCheck %s
// CHECK-NOT: warning
// CHECK-DAG: {main|1}
// CHECK-DAG: {before()|10}
// CHECK-DAG: {after()|4000}

#include <sys/wait.h>
#include <unistd.h>

volatile int Sink;

[[gnu::noinline]] void before() { Sink = 1; }
[[gnu::noinline]] void after() { Sink = 2; }

int main(int Argc, char **) {
  for (int I = 0; I < 10; ++I)
    before();
  int Pipe[2];
  char Byte;
  pipe(Pipe);
  if (fork()) {
    if (Argc == 1)
      wait(nullptr);
  } else if (Argc > 1) {
    close(Pipe[1]);
    read(Pipe[0], &Byte, 1);
  }
  for (int I = 0; I < 2000; ++I)
    after();
}
