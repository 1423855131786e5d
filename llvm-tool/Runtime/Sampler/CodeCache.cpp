//===- CodeCache.cpp - Translated blocks, shared by all threads -----------===//
//
// The code is mapped twice, once writable and once executable, so no page is
// ever both and other threads run on while one translates. Blocks are only ever
// appended, and published by one aligned store.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/Modules.h"
#include "Runtime/Sampler/System.h"
#include <algorithm>
#include <iterator>

using namespace llvm::pgo::sampler;

static Translations Cache;
static std::atomic<int> Users, Pauses;
static std::atomic<bool> Locked;
/// Also true before the first burst, which is when the memory is mapped.
static std::atomic<bool> Stale = true;

static bool mapCache() {
  char *Tables = mapMemory(sizeof(Translations::Tables));
  char *Writable = mapMemory(Translations::CodeSize, MAP_SHARED);
  // An old size of 0 makes a second view of the same pages.
  long View = Writable ? systemCall(SYS_mremap, Writable, 0,
                                    Translations::CodeSize, MREMAP_MAYMOVE)
                       : -1;
  bool Mapped = Tables && View > 0 &&
                !systemCall(SYS_mprotect, View, Translations::CodeSize,
                            PROT_READ | PROT_EXEC);
  // A child must not append to its parent's code.
  auto Finish = [&](long Address, uint64_t Size) {
    if (Address > 0)
      systemCall(Mapped ? SYS_madvise : SYS_munmap, Address, Size,
                 MADV_DONTFORK);
  };
  Finish(reinterpret_cast<long>(Tables), sizeof(Translations::Tables));
  Finish(reinterpret_cast<long>(Writable), Translations::CodeSize);
  Finish(View, Translations::CodeSize);
  if (!Mapped)
    return false;
  Cache.Table = reinterpret_cast<Translations::Tables *>(Tables);
  Cache.Writable = reinterpret_cast<uint8_t *>(Writable);
  Cache.Code = reinterpret_cast<const uint8_t *>(View);
  return true;
}

static void emptyCache() {
  if (Cache.Code)
    std::fill(std::begin(Cache.Table->Buckets), std::end(Cache.Table->Buckets),
              0);
  else if (!mapCache())
    return;
  modules::forget();
  startTranslations(Cache);
  Stale = false;
}

bool CodeCache::enter() {
  ++Users;
  if (Pauses <= 0) {
    if (!Stale && !modules::areCurrent())
      Stale = true;
    if (Stale && tryLock()) {
      if (Stale && Users == 1)
        emptyCache();
      unlock();
    }
    if (!Stale)
      return true;
  }
  leave();
  return false;
}

void CodeCache::leave() { --Users; }

bool CodeCache::tryLock() {
  for (unsigned Tries = 0; Tries != 500; ++Tries) {
    if (!Locked && !Locked.exchange(true))
      return true;
    __builtin_ia32_pause();
  }
  return false;
}

void CodeCache::unlock() { Locked = false; }

CodeCache::Pause::Pause() {
  ++Pauses;
  while (Users > 0)
    systemCall(SYS_sched_yield);
}

CodeCache::Pause::~Pause() { --Pauses; }

void CodeCache::invalidate() { Stale = true; }

void CodeCache::release() {
  Pause Paused;
  ++Pauses;
  if (!Cache.Code)
    return;
  systemCall(SYS_munmap, Cache.Table, sizeof(Translations::Tables));
  systemCall(SYS_munmap, Cache.Writable, Translations::CodeSize);
  systemCall(SYS_munmap, Cache.Code, Translations::CodeSize);
  Cache.Code = nullptr;
}

void CodeCache::forgetAfterFork() {
  Cache.Code = nullptr;
  Users = Pauses = 0;
  Locked = false;
  Stale = true;
}

const void *CodeCache::blockFor(uint64_t Address, const LogEntry *Via) {
  uint32_t Block = findBlock(Cache, Address);
  if (!Block && tryLock()) {
    Block = findBlock(Cache, Address);
    if (!Cache.hasRoom())
      Stale = true;
    else if (!Block)
      Block = translateBlock(Cache, Address, modules::traceableEnd(Address));
    unlock();
  }
  if (!Block)
    return nullptr;
  if (Via)
    linkExit(Cache, exit(*Via), Block);
  return spilledEntry(Cache, Block);
}

unsigned CodeCache::numExits() { return Cache.NumExits; }

const Exit &CodeCache::exit(const LogEntry &Entry) {
  return Cache.Table->Exits[Entry.exit()];
}

bool CodeCache::contains(uint64_t Address) {
  return Address - reinterpret_cast<uint64_t>(Cache.Code) <
         Translations::CodeSize;
}

Origin CodeCache::originOf(uint64_t Address) {
  uint32_t Offset = Address - reinterpret_cast<uint64_t>(Cache.Code);
  const Origin *Origins = Cache.Table->Origins;
  Origin Result = *(std::partition_point(
                        Origins, Origins + Cache.NumOrigins,
                        [&](const Origin &O) { return O.Offset <= Offset; }) -
                    1);
  if (Result.Borrowed == Origin::Copied)
    Result.Address += Offset - Result.Offset;
  return Result;
}
