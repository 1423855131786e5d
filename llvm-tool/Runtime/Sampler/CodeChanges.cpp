//===- CodeChanges.cpp - Code that the program protects or unloads --------===//

#include "Runtime/Sampler/CodeChanges.h"
#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/Modules.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/Startup.h"
#include "Runtime/Sampler/System.h"
#include <link.h>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

void sampler::beforeProtecting(uint64_t Begin, uint64_t Size, int Protection,
                               int Key) {
  if (Sandboxed || !Size ||
      (Protection == (PROT_READ | PROT_EXEC) && Key == -1))
    return;
  // An allocator's call must not start the sampler, and need not: translation
  // finds out for itself which code is writable or unreadable.
  if (!TheChannel && (Protection != PROT_READ || !isSampling()))
    return;
  Range Pages = {Begin, alignUp(Begin + Size, PageSize)};
  if (!modules::holdsCode(Pages) || !isSampledProcess())
    return;
  SignalsBlocked Quiet;
  CodeCache::Pause Paused;
  while (!CodeCache::tryLock())
    systemCall(SYS_sched_yield);
  if (modules::exclude(Pages))
    CodeCache::invalidate();
  CodeCache::unlock();
}

// NOLINTNEXTLINE(readability-identifier-naming)
INTERPOSER int dlclose(void *Handle) noexcept {
  static Hidden<int(void *)> Real("dlclose");
  if (!TheChannel || !isSampledProcess())
    return Real.get()(Handle);
  // Most calls only drop a reference.
  auto CountUnloads = [] {
    unsigned long long Count = 0;
    dl_iterate_phdr(
        [](dl_phdr_info *Info, size_t, void *Out) {
          *static_cast<unsigned long long *>(Out) = Info->dlpi_subs;
          return 1;
        },
        &Count);
    return Count;
  };
  CodeCache::Pause Paused;
  auto Before = CountUnloads();
  int Result = Real.get()(Handle);
  if (CountUnloads() != Before)
    CodeCache::invalidate();
  return Result;
}
