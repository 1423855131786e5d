// Every statistic and colour of a threaded program's trace is llvm-xray's.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %xray-cc %s -o app -pthread
// RUN: %xray-basic ./app && mv trace.* trace
// RUN: for s in count min med 90p 99p max sum; do \
// RUN:   llvm-pgo graph trace -m app -e $s -v $s -c $s -b $s | sort > ours; \
// RUN:   llvm-xray graph trace -m app -e $s -v $s -c $s -b $s | sort > theirs; \
// RUN:   diff ours theirs || exit 1; done

// RUN: llvm-pgo graph trace -m app --format=table | FileCheck %s
// CHECK:     Costs are in seconds.
// CHECK:     self% self total count min med 90p 99p max function
// CHECK-DAG: {{ 18000 .*}} int leaf<int>(int){{$}}
// CHECK-DAG: {{ 3 .*}} work(void*){{$}}
// CHECK-DAG: {{ 1 .*}} main{{$}}

// Several traces are summed, and one can come through a pipe.
// RUN: cat trace | llvm-pgo graph trace - -m app -v count | FileCheck %s --check-prefix=TWICE
// TWICE: [label="{int leaf&lt;int&gt;(int)|36000}"];

// RUN: llvm-xray extract -symbolize app -o map.yaml
// RUN: llvm-pgo graph trace -m map.yaml --format=table | FileCheck %s

// RUN: head -c 1000 trace > cut
// RUN: not llvm-pgo graph cut 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: error: cut: truncated record at offset 992

// RUN: not llvm-pgo graph app 2>&1 | FileCheck %s --check-prefix=FOREIGN
// FOREIGN: error: app: not an XRay trace, a gmon file, a sample profile or a recording

#include <pthread.h>

volatile int Sink;

template <typename T> [[gnu::noinline]] T leaf(T X) { return Sink = X; }

[[gnu::noinline]] void *work(void *) {
  for (int I = 0; I < 6000; ++I)
    leaf(I);
  return nullptr;
}

int main() {
  pthread_t Threads[3];
  for (pthread_t &T : Threads)
    pthread_create(&T, nullptr, work, nullptr);
  for (pthread_t T : Threads)
    pthread_join(T, nullptr);
}
