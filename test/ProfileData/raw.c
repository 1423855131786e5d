// Runs of a PIE, each loaded at another address, sum to what llvm-profdata gives.

// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: clang -O1 -fPIE -pie -fprofile-generate -Wl,--build-id %s -o app
// RUN: for n in 1 2 3 4 5; do LLVM_PROFILE_FILE=raw/$n.profraw ./app $n; done
// RUN: llvm-pgo merge raw -o ours.profdata
// RUN: llvm-profdata merge raw -o theirs.profdata
// RUN: cmp ours.profdata theirs.profdata
// RUN: llvm-pgo show --function=main --ic-targets --memop-sizes ours.profdata | FileCheck %s

// CHECK:      Indirect Target Results:
// CHECK-NEXT:   [ 0, often, 120 ] (80.00%)
// CHECK-NEXT:   [ 0, seldom, 30 ] (20.00%)
// CHECK-NEXT: Memory Intrinsic Size Results:
// CHECK-NEXT:   [ 0, 5, 50 ]
// CHECK-NEXT:   [ 0, 4, 40 ]

// Neither the order of the inputs nor the number of threads changes a byte.
// RUN: llvm-pgo merge -j3 raw/4.profraw raw/2.profraw raw/5.profraw raw/1.profraw raw/3.profraw | cat > piped.profdata
// RUN: cmp ours.profdata piped.profdata

// Nor does the form in which a part of the sum comes.
// RUN: llvm-pgo merge raw/1.profraw raw/2.profraw -o part.profdata
// RUN: llvm-pgo merge raw/3.profraw --text -o part.proftext
// RUN: llvm-pgo merge part.profdata part.proftext raw/4.profraw - -o mixed.profdata < raw/5.profraw
// RUN: cmp ours.profdata mixed.profdata

#include <stdlib.h>
#include <string.h>

char Buffer[8];
void often(void) { ++Buffer[0]; }
void seldom(void) { ++Buffer[1]; }
void (*volatile Handlers[])(void) = {often, seldom};

int main(int Argc, char **Argv) {
  int N = atoi(Argv[1]);
  for (int I = 0; I < 10 * N; ++I) {
    Handlers[I % 5 == 0]();
    memset(Buffer, I, N);
  }
}
