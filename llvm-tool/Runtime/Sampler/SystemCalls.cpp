//===- SystemCalls.cpp - Watches the program's generic system calls -------===//
//
// What has an interposer under its own name is treated alike when it comes
// through syscall.
//
// A seccomp filter has no other way in but prctl. It cannot be read back, and
// many kill the process at a system call that they do not expect, so the
// sampler stands down before one.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Children.h"
#include "Runtime/Sampler/CodeChanges.h"
#include "Runtime/Sampler/Dispatcher.h"
#include "Runtime/Sampler/Limits.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/Startup.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/TickSignal.h"
#include "Runtime/Sampler/Withdrawal.h"
#include <cstdlib>
#include <fcntl.h>
#include <linux/prctl.h>
#include <linux/seccomp.h>

using namespace llvm::pgo::sampler;

static void standDown() {
  if (!isSampling() || !isSampledProcess())
    return;
  withdraw(Obstacle::Sandbox);
  releaseSignals(~uint64_t(0));
  for (int Signal : FaultSignals)
    DefaultRevealed ForGood(Signal);
  Sandboxed = true;
  // Children inherit the filter.
  if (char *Value = getenv(ChannelVariable))
    *Value = 0;
}

/// libseccomp probes the kernel with calls that have no filter, or bad flags.
static bool installsFilter(long Number, long First, long Second, long Third) {
  if (Number == SYS_prctl)
    return int(First) == PR_SET_SECCOMP &&
           (int(Second) == SECCOMP_MODE_STRICT || Third);
  return Number == SYS_seccomp &&
         (int(First) == SECCOMP_SET_MODE_STRICT
              ? !int(Second)
              : int(First) == SECCOMP_SET_MODE_FILTER && Third);
}

template <typename Type> static Type *as(long Word) {
  return reinterpret_cast<Type *>(Word);
}

/// Returns the result, or the negated error number.
static long watchedCall(long Number, long A, long B, long C, long D, long E,
                        long F) {
  if (installsFilter(Number, A, B, C))
    standDown();
  switch (Number) {
  case SYS_execve:
    return execute(AT_FDCWD, as<char>(A), as<char *>(B), as<char *>(C), 0);
  case SYS_execveat:
    return execute(A, as<char>(B), as<char *>(C), as<char *>(D), E);
  case SYS_getrlimit:
    if (Sandboxed)
      break;
    return exchangeLimit(0, A, nullptr, as<rlimit>(B));
  case SYS_setrlimit:
    if (Sandboxed)
      break;
    return exchangeLimit(0, A, as<rlimit>(B), nullptr);
  case SYS_prlimit64:
    return exchangeLimit(A, B, as<rlimit>(C), as<rlimit>(D));
  case SYS_mlockall:
    if (isSampling())
      withdraw(Obstacle::LockedMemory);
    break;
  case SYS_mprotect:
  case SYS_pkey_mprotect:
    beforeProtecting(A, B, C, Number == SYS_mprotect ? -1 : D);
    break;
  case SYS_rt_sigaction: {
    if (D != 8)
      break;
    DefaultRevealed Revealed(A);
    return exchangeAction(A, as<KernelAction>(B), as<KernelAction>(C));
  }
  case SYS_rt_sigprocmask:
    if (B)
      releaseSignals(~uint64_t(0));
    break;
  default:
    break;
  }
  return systemCall(Number, A, B, C, D, E, F);
}

// Both are variadic, which makes no difference to integers on x86-64.
INTERPOSER long interposedSyscall(long Number, long A, long B, long C, long D,
                                  long E, long F) asm("syscall");
INTERPOSER int interposedPrctl(int Option, long A, long B, long C,
                               long D) asm("prctl");

long interposedSyscall(long Number, long A, long B, long C, long D, long E,
                       long F) {
  return withErrno(watchedCall(Number, A, B, C, D, E, F));
}

int interposedPrctl(int Option, long A, long B, long C, long D) {
  return withErrno(watchedCall(SYS_prctl, Option, A, B, C, D, 0));
}

// NOLINTBEGIN(readability-identifier-naming)
INTERPOSER int mlockall(int Flags) noexcept {
  return withErrno(watchedCall(SYS_mlockall, Flags, 0, 0, 0, 0, 0));
}

// Allocators call these, perhaps from within dlsym.
INTERPOSER int pkey_mprotect(void *Address, size_t Size, int Protection,
                             int Key) noexcept {
  return withErrno(watchedCall(Key == -1 ? SYS_mprotect : SYS_pkey_mprotect,
                               reinterpret_cast<long>(Address), Size,
                               Protection, Key, 0, 0));
}

INTERPOSER int mprotect(void *Address, size_t Size, int Protection) noexcept {
  return withErrno(watchedCall(SYS_mprotect, reinterpret_cast<long>(Address),
                               Size, Protection, 0, 0, 0));
}
// NOLINTEND(readability-identifier-naming)
