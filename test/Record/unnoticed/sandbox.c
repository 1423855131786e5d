// A program whose seccomp filter kills at any other system call lives on.
//
// RUN: %compile %s -o %t
// RUN: %unnoticed %t | FileCheck %s
// CHECK: status 0
//
// RUN: llvm-pgo record --source=bursts -q -o %t.data -- %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING
// WARNING: warning: {{.*}} sampling stopped in 1 process(es) that installed a

#include "work.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#define ALLOW(Call)                                                            \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, Call, 0, 1),                             \
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)

int main(void) {
  struct sock_filter Steps[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), ALLOW(SYS_exit_group),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)};
  struct sock_fprog Filter = {4, Steps};
  unsigned Expected = work(5000000);
  assert(!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
  assert(!syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &Filter));
  return work(5000000) != Expected;
}
