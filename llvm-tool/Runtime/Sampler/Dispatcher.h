//===- Dispatcher.h - Between a signal and the program's handler ----------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_DISPATCHER_H
#define LLVM_PGO_RUNTIME_SAMPLER_DISPATCHER_H

#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/System.h"
#include <optional>

namespace llvm::pgo::sampler {

/// What an instruction in the cache can raise. Blocking these would make them
/// fatal.
constexpr int FaultSignals[] = {SIGILL, SIGBUS, SIGFPE, SIGSEGV};
constexpr uint64_t FaultMask = signalBit(SIGILL) | signalBit(SIGBUS) |
                               signalBit(SIGFPE) | signalBit(SIGSEGV);

using Handler = void (*)(int, siginfo_t *, void *);

/// What the dispatcher stands for. It is one word, so it changes atomically.
struct ProgramHandler {
  uint64_t Address : 62;
  uint64_t WantsInfo : 1;
  uint64_t OneShot : 1;
};

ProgramHandler programHandler(int Signal);

/// The handler that the kernel has in place of the program's.
void dispatch(int Signal, siginfo_t *Info, void *Context);

inline bool isDispatcher(const void *Handler) {
  return Handler == reinterpret_cast<void *>(dispatch);
}

/// Returns whether the dispatcher is to be installed in the handler's place.
/// The child of a vfork must not use the table, which is its parent's.
bool takeOver(int Signal, void *Handler, uint64_t Flags);

/// Sees to it that a fault in the cache only ends the burst. False if a handler
/// that was installed by a raw system call would see it. The caller has entered
/// the cache.
bool interceptFaults();

/// While one of these lives, the kernel has no handler for \p Signal where the
/// program has none.
class DefaultRevealed {
public:
  explicit DefaultRevealed(int Signal);

private:
  std::optional<CodeCache::Pause> Paused;
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_DISPATCHER_H
