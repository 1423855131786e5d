//===- Sandbox.cpp - Stands down before a seccomp filter ------------------===//
//
// A filter cannot be read back, and many kill the process at a system call that
// they do not expect. libc has no wrapper for seccomp, so a program installs
// one through prctl or syscall.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/Thread.h"
#include <cstdlib>
#include <linux/prctl.h>
#include <linux/seccomp.h>

using namespace llvm::pgo::sampler;

/// Other threads ignore their ticks from now on.
static void standDown() {
  if (!TheChannel || !isSampledProcess())
    return;
  SignalsBlocked Quiet;
  Sandboxed = true;
  ++TheChannel->Sandboxes;
  CodeCache::Pause Paused;
  if (Thread *Self = Thread::current())
    Self->Ticks.stop();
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

// Both are variadic, which makes no difference to integers on x86-64.
INTERPOSER long interposedSyscall(long Number, long A, long B, long C, long D,
                                  long E, long F) asm("syscall");
INTERPOSER int interposedPrctl(int Option, long A, long B, long C,
                               long D) asm("prctl");

long interposedSyscall(long Number, long A, long B, long C, long D, long E,
                       long F) {
  if (installsFilter(Number, A, B, C))
    standDown();
  return withErrno(systemCall(Number, A, B, C, D, E, F));
}

int interposedPrctl(int Option, long A, long B, long C, long D) {
  return interposedSyscall(SYS_prctl, Option, A, B, C, D, 0);
}
