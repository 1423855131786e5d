// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %xray-cc %s -o app -pthread
// RUN: env XRAY_OPTIONS=xray_logfile_base=whole. ./app buffer_max=200
// RUN: llvm-pgo graph whole.* -m app -e 90p -v sum | sort > ours
// RUN: llvm-xray graph whole.* -m app -e 90p -v sum | sort | diff ours -
// RUN: llvm-pgo graph whole.* -m app -v count | FileCheck %s
// CHECK-DAG: {leaf(int)|4000}
// CHECK-DAG: {work(void*)|2}

// A ring that has wrapped starts in the middle of calls, with its buffers out
// of order. That needs no flag.
// RUN: env XRAY_OPTIONS=xray_logfile_base=ring. ./app buffer_max=5
// RUN: llvm-pgo graph ring.* -m app -v count 2>&1 | FileCheck %s --check-prefix=RING
// RING-NOT: warning
// RING: {leaf(int)|{{[1-9][0-9]+}}}

// RUN: head -c 5000 whole.* > cut
// RUN: not llvm-pgo graph cut 2>&1 | FileCheck %s --check-prefix=CUT
// CUT: error: cut: truncated buffer at offset

#include <pthread.h>
#include <stdio.h>
#include <xray/xray_log_interface.h>

volatile int Sink;

[[gnu::noinline, clang::xray_always_instrument, clang::xray_log_args(1)]] void
leaf(int X) {
  Sink = X;
}

[[gnu::noinline, clang::xray_always_instrument]] void *work(void *) {
  __xray_customevent("event", 5);
  for (int I = 0; I < 2000; ++I)
    leaf(I);
  return nullptr;
}

[[clang::xray_never_instrument]] int main(int, char **Argv) {
  char Config[100];
  snprintf(Config, sizeof(Config),
           "func_duration_threshold_us=0:buffer_size=4096:grace_period_ms=0:%s",
           Argv[1]);
  __xray_log_select_mode("xray-fdr");
  __xray_log_init_mode("xray-fdr", Config);
  __xray_patch();
  for (int I = 0; I < 2; ++I) {
    pthread_t Thread;
    pthread_create(&Thread, nullptr, work, nullptr);
    pthread_join(Thread, nullptr);
  }
  __xray_log_finalize();
  __xray_log_flushLog();
}
