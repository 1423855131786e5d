//===- Isolation.cpp - Running a program that must leave no trace ---------===//

#include "Pipeline/Isolation.h"
#include "Runtime/CounterFile.h"
#include <cerrno>
#include <cstddef>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
static constexpr uint32_t Architecture = AUDIT_ARCH_X86_64;
#else
static constexpr uint32_t Architecture = AUDIT_ARCH_AARCH64;
#endif

// What writes can reach only standard output and the counter file, since no
// other descriptor can be opened for writing.
static constexpr uint32_t Harmless[] = {
#ifdef __x86_64__
    SYS_access,
    SYS_arch_prctl,
    SYS_readlink,
    SYS_stat,
    SYS_lstat,
    SYS_time,
#endif
    SYS_read,
    SYS_readv,
    SYS_pread64,
    SYS_write,
    SYS_writev,
    SYS_lseek,
    SYS_close,
    SYS_fstat,
    SYS_newfstatat,
    SYS_statx,
    SYS_faccessat,
    SYS_readlinkat,
    SYS_getdents64,
    SYS_getcwd,
    SYS_fadvise64,
    SYS_ioctl,
    SYS_fcntl,
    SYS_flock,
    SYS_fallocate,
    SYS_ftruncate,
    SYS_mmap,
    SYS_munmap,
    SYS_mremap,
    SYS_mprotect,
    SYS_madvise,
    SYS_brk,
    SYS_futex,
    SYS_sched_yield,
    SYS_sched_getaffinity,
    SYS_set_tid_address,
    SYS_set_robust_list,
    SYS_rseq,
    SYS_rt_sigaction,
    SYS_rt_sigprocmask,
    SYS_rt_sigreturn,
    SYS_sigaltstack,
    SYS_prlimit64,
    SYS_getrusage,
    SYS_times,
    SYS_sysinfo,
    SYS_uname,
    SYS_getrandom,
    SYS_getpid,
    SYS_gettid,
    SYS_getuid,
    SYS_geteuid,
    SYS_getgid,
    SYS_getegid,
    SYS_clock_gettime,
    SYS_clock_nanosleep,
    SYS_gettimeofday,
    SYS_execve,
    SYS_exit,
    SYS_exit_group};

void llvm::pgo::forbidSideEffects() {
  sock_filter Code[2 * sizeof(Harmless) / sizeof(*Harmless) + 32];
  unsigned short Size = 0;
  auto Load = [&](uint32_t Offset) {
    Code[Size++] = BPF_STMT(BPF_LD | BPF_W | BPF_ABS, Offset);
  };
  auto Return = [&](uint32_t Action) {
    Code[Size++] = BPF_STMT(BPF_RET | BPF_K, Action);
  };
  // Each jump skips as many instructions as it is given.
  auto Jump = [&](uint16_t Test, uint32_t Value, uint8_t IfSo, uint8_t IfNot) {
    Code[Size++] =
        BPF_JUMP(uint16_t(BPF_JMP | Test | BPF_K), Value, IfSo, IfNot);
  };

  Load(offsetof(seccomp_data, arch));
  Jump(BPF_JEQ, Architecture, 1, 0);
  Return(SECCOMP_RET_KILL_PROCESS);
  Load(offsetof(seccomp_data, nr));
  for (uint32_t Call : Harmless) {
    Jump(BPF_JEQ, Call, 0, 1);
    Return(SECCOMP_RET_ALLOW);
  }
  // A filter cannot read clone3's flags; the C library falls back on clone.
  Jump(BPF_JEQ, SYS_clone3, 0, 1);
  Return(SECCOMP_RET_ERRNO | ENOSYS);
  Jump(BPF_JEQ, SYS_fchmod, 0, 2);
  Load(offsetof(seccomp_data, args[1]));
  Jump(BPF_JEQ, COUNTER_FILE_MODE, 7, 8);
  // Threads only: the death of a child process might go unnoticed.
  Jump(BPF_JEQ, SYS_clone, 0, 2);
  Load(offsetof(seccomp_data, args[0]));
  Jump(BPF_JSET, CLONE_THREAD, 4, 5);
  Jump(BPF_JEQ, SYS_openat, 0, 4);
  Load(offsetof(seccomp_data, args[2]));
  Jump(BPF_JEQ, COUNTER_FILE_OPEN_FLAGS, 1, 0);
  Jump(BPF_JSET, O_WRONLY | O_RDWR | O_CREAT | O_TRUNC, 1, 0);
  Return(SECCOMP_RET_ALLOW);
  Return(SECCOMP_RET_KILL_PROCESS);

  rlimit NoCore = {0, 0};
  sock_fprog Program = {Size, Code};
  if (setrlimit(RLIMIT_CORE, &NoCore) ||
      prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
              SECCOMP_FILTER_FLAG_SPEC_ALLOW, &Program))
    _exit(1);
}
