//===- CodeCache.h - Translated blocks, shared by all threads -------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_CODECACHE_H
#define LLVM_PGO_RUNTIME_SAMPLER_CODECACHE_H

#include "Runtime/Sampler/Log.h"
#include "Runtime/Sampler/Translator.h"

namespace llvm::pgo::sampler {

class CodeCache {
public:
  /// A burst starts with enter, if that succeeds, and ends with leave. The
  /// cache is emptied only while nobody is in it.
  static bool enter();
  static void leave();

  /// The argument for enterCache that runs the program from \p Address; null if
  /// that must run in place. \p Via is the direct exit that led there, if one
  /// did: it will go straight to the block from now on.
  static const void *blockFor(uint64_t Address, const LogEntry *Via);

  static unsigned numExits();
  static const Exit &exit(const LogEntry &Entry);
  static uint64_t targetOf(const LogEntry &Entry) {
    return Entry.isIndirect() ? Entry.Target : exit(Entry).To;
  }

  static bool contains(uint64_t Address);
  /// The program's instruction that \p Address in the cache stands for.
  static Origin originOf(uint64_t Address);

  /// Guards translation and the list of modules. Gives up after a short wait.
  static bool tryLock();
  static void unlock();

  /// While one of these lives, no burst is under way.
  struct Pause {
    Pause();
    ~Pause();
  };

  /// Has the cache emptied before the next burst.
  static void invalidate();
  /// Waits for the bursts under way, and unmaps the cache for good.
  static void release();
  static void forgetAfterFork();
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_CODECACHE_H
