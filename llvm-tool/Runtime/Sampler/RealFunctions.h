//===- RealFunctions.h - libc's own, found ahead of time ------------------===//
//
// A signal handler, or the child of a fork or a vfork, may call these but must
// not call dlsym. Other interposers look theirs up on first use.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_REALFUNCTIONS_H
#define LLVM_PGO_RUNTIME_SAMPLER_REALFUNCTIONS_H

#include "Runtime/Sampler/System.h"
#include <spawn.h>

namespace llvm::pgo::sampler {

using Strings = char *const *;
using Exec = int(const char *, Strings, Strings);
using Spawn = int(pid_t *, const char *, const posix_spawn_file_actions_t *,
                  const posix_spawnattr_t *, Strings, Strings);

inline Hidden<Exec> RealExec("execve"), RealSearchingExec("execvpe");
inline Hidden<int(int, Strings, Strings)> RealDescriptorExec("fexecve");
inline Hidden<Spawn> RealSpawn("posix_spawn"),
    RealSearchingSpawn("posix_spawnp");

inline Hidden<int(int, const sigset_t *, sigset_t *)>
    RealProcessMask("sigprocmask"), RealThreadMask("pthread_sigmask");

using Installer = sighandler_t(int, sighandler_t);

inline Hidden<int(int, const struct sigaction *, struct sigaction *)>
    RealSigaction("sigaction");
inline Hidden<Installer> RealSignal("signal"), RealSysVSignal("sysv_signal");
inline Hidden<void(void *, int)> RealCheckedJump("__longjmp_chk"),
    RealJump("siglongjmp");

inline void findRealFunctions() {
  RealExec.get();
  RealSearchingExec.get();
  RealDescriptorExec.get();
  RealSpawn.get();
  RealSearchingSpawn.get();
  RealProcessMask.get();
  RealThreadMask.get();
  RealSigaction.get();
  RealSignal.get();
  RealSysVSignal.get();
  RealCheckedJump.get();
  RealJump.get();
}

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_REALFUNCTIONS_H
