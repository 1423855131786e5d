//===- Handlers.h - The program's own signal handlers ---------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_HANDLERS_H
#define LLVM_PGO_RUNTIME_SAMPLER_HANDLERS_H

#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/System.h"
#include <optional>

namespace llvm::pgo::sampler {

/// What an instruction in the cache can raise. Blocking these would make them
/// fatal.
constexpr int FaultSignals[] = {SIGILL, SIGBUS, SIGFPE, SIGSEGV};
constexpr uint64_t FaultMask = signalBit(SIGILL) | signalBit(SIGBUS) |
                               signalBit(SIGFPE) | signalBit(SIGSEGV);

/// Looks up now what a signal handler may call later.
void findSignalFunctions();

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

#endif // LLVM_PGO_RUNTIME_SAMPLER_HANDLERS_H
