//===- Startup.cpp - The sampler's start and end in a process -------------===//
//
// The sampler is a library that `llvm-pgo record` preloads. Each thread has a
// Ticker, whose signal starts a Burst: the thread goes on for some thousands of
// branches in a CodeCache, in copies of its own code that log each one. Windows
// of that log go through the Outbox to the recorder.
//
// Any of the program's calls may come before the constructor. So interposers
// that need the sampler start it, and nothing that it is built from does.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Startup.h"
#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/Modules.h"
#include "Runtime/Sampler/Outbox.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/RealFunctions.h"
#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/TickSignal.h"
#include "Runtime/Sampler/Withdrawal.h"
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <pthread.h>
#include <sys/shm.h>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

/// Every sanitizer's runtime defines this.
extern "C" __attribute__((weak, visibility("default"))) void
sanitizerMarker() asm("__sanitizer_set_report_path");

static bool canRunBursts() {
  // Sanitizers intercept what the sampler calls, and defer signals.
  if (sanitizerMarker)
    return false;
  if (hasMemoryLimit() || !modules::findLoader())
    return false;
  // Valgrind's signal frames are not the kernel's.
  if (const char *Others = getenv("LD_PRELOAD");
      Others && strstr(Others, "vgpreload"))
    return false;
  // An emulated call would not reach a shadow stack. Without one, this
  // instruction does nothing.
  uint64_t ShadowStack = 0;
  asm volatile("rdsspq %0" : "+r"(ShadowStack));
  __builtin_cpu_init();
  return !ShadowStack && __builtin_cpu_supports("avx");
}

static Channel *attach() {
  const char *Text = getenv(ChannelVariable);
  if (!Text)
    return nullptr;
  const char *End = Text + strlen(Text);
  int ID = -1;
  uint64_t Token = 0;
  const char *Colon = std::from_chars(Text, End, ID).ptr;
  shmid_ds Segment = {};
  if (*Colon != ':' || systemCall(SYS_shmctl, ID, IPC_STAT, &Segment) ||
      Segment.shm_segsz != sizeof(Channel))
    return nullptr;
  long Address = systemCall(SYS_shmat, ID, 0, 0);
  if (Address < 0)
    return nullptr;
  auto *Shared = reinterpret_cast<Channel *>(Address);
  std::from_chars(Colon + 1, End, Token);
  if (Shared->Token != Token || Shared->Closed) {
    systemCall(SYS_shmdt, Address);
    return nullptr;
  }
  systemCall(SYS_madvise, Address, sizeof(Channel), MADV_DONTDUMP);
  return Shared;
}

static void afterForkInChild() {
  if (Sandboxed)
    return;
  SignalsBlocked Quiet;
  int Parent = ProcessID;
  ProcessID = systemCall(SYS_getpid);
  CodeCache::forgetAfterFork();
  Outbox::forgetAfterFork();
  if (Thread *Self = Thread::afterFork())
    Self->announce(PacketKind::Fork, Parent);
}

static void start() {
  SignalsBlocked Quiet;
  findRealFunctions();
  TheChannel = canRunBursts() ? attach() : nullptr;
  if (!TheChannel)
    return;
  ProcessID = systemCall(SYS_getpid);
  Thread *Self =
      installTickHandler(Quiet.before()) ? Thread::adoptFirst() : nullptr;
  if (!Self) {
    TheChannel = nullptr;
    return;
  }
  pthread_atfork(nullptr, nullptr, afterForkInChild);
  Self->announce(PacketKind::Exec, systemCall(SYS_getppid));
}

bool sampler::isSampling() {
  static std::atomic<bool> Started;
  if (!Started && !Started.exchange(true)) {
    int SavedError = errno;
    start();
    errno = SavedError;
  }
  return TheChannel;
}

__attribute__((constructor)) static void onLoad() { isSampling(); }

__attribute__((destructor)) static void onExit() {
  if (!TheChannel || !isSampledProcess())
    return;
  SignalsBlocked Quiet;
  // Stops the ticks first, so that no sample follows the exit.
  if (Thread *Self = Thread::current())
    Self->Ticks.stop();
  sendTask(PacketKind::Exit, ProcessID, systemCall(SYS_getppid));
}
