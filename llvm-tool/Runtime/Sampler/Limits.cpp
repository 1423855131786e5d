//===- Limits.cpp - The program's limits on memory ------------------------===//
//
// A program may need all that its limit allows, so no process with a limit has
// bursts. One that sets a limit gets most of the sampler's memory back. The
// libraries and the threads' signal stacks have to stay; the kernel's limit is
// higher by their size, and the interposers below keep that unseen.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Limits.h"
#include "Runtime/Sampler/Modules.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/Startup.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/Thread.h"
#include "Runtime/Sampler/Withdrawal.h"
#include <algorithm>
#include <iterator>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

namespace {
struct RaisedLimit {
  /// What the sampler keeps of the resource; 0 before the first limit.
  uint64_t Allowance;
  /// What the program has asked for, and what the kernel was given.
  rlimit Asked, Given;

  rlimit asSeen(rlimit Kernels) const {
    return {
        Kernels.rlim_cur == Given.rlim_cur ? Asked.rlim_cur : Kernels.rlim_cur,
        Kernels.rlim_max == Given.rlim_max ? Asked.rlim_max : Kernels.rlim_max};
  }
};
} // namespace

/// One for each of MemoryResources.
static RaisedLimit Raised[std::size(MemoryResources)];

static long askKernel(int Resource, const rlimit *New, rlimit *Old) {
  return systemCall(SYS_prlimit64, 0, Resource, New, Old);
}

static uint64_t memoryKept(int Resource) {
  // The preloaded stub, the head of the channel, and what the loader and the
  // environment have grown by.
  constexpr uint64_t Small = 12 * PageSize;
  return modules::ownSize(/*WritableOnly=*/Resource == RLIMIT_DATA) +
         Thread::mappedSize() + Small;
}

static long setRaised(int Resource, RaisedLimit &Limit, rlimit Asked,
                      rlimit *Old) {
  withdraw(Obstacle::MemoryLimit);
  if (!Limit.Allowance)
    Limit.Allowance = memoryKept(Resource);
  auto Raise = [&](rlim_t Value) {
    return limitsMemory(Value) ? Value + Limit.Allowance : Value;
  };
  rlimit Given = {Raise(Asked.rlim_cur), Raise(Asked.rlim_max)}, Before = {};
  // The hard limit may have been set from outside, with no allowance.
  askKernel(Resource, nullptr, &Before);
  if (Asked.rlim_cur <= Asked.rlim_max &&
      Asked.rlim_max <= Limit.asSeen(Before).rlim_max)
    Given = {std::min(Given.rlim_cur, Before.rlim_max),
             std::min(Given.rlim_max, Before.rlim_max)};
  if (long Failure = askKernel(Resource, &Given, Old))
    return Failure;
  if (Old)
    *Old = Limit.asSeen(*Old);
  Limit.Asked = Asked;
  Limit.Given = Given;
  return 0;
}

long sampler::exchangeLimit(int Pid, int Resource, const rlimit *New,
                            rlimit *Old) {
  const int *Known = std::find(std::begin(MemoryResources),
                               std::end(MemoryResources), Resource);
  if (Known == std::end(MemoryResources) || (Pid && Pid != ProcessID))
    return systemCall(SYS_prlimit64, Pid, Resource, New, Old);
  RaisedLimit &Limit = Raised[Known - MemoryResources];
  if (New && isSampling() && isSampledProcess() &&
      isReadable(reinterpret_cast<uint64_t>(New)) &&
      limitsMemory(New->rlim_cur))
    return setRaised(Resource, Limit, *New, Old);
  long Failure = systemCall(SYS_prlimit64, Pid, Resource, New, Old);
  if (!Failure && Old)
    *Old = Limit.asSeen(*Old);
  return Failure;
}

ExactLimits::ExactLimits(bool ForExec) {
  for (unsigned I = 0; I != std::size(Raised); ++I) {
    rlimit Kernels = {};
    if (!Raised[I].Allowance || Sandboxed ||
        askKernel(MemoryResources[I], nullptr, &Kernels) ||
        Kernels.rlim_cur != Raised[I].Given.rlim_cur)
      continue;
    rlimit Exact = Raised[I].asSeen(Kernels);
    if (!ForExec)
      Exact.rlim_max = Kernels.rlim_max;
    Lowered[I] = !askKernel(MemoryResources[I], &Exact, nullptr);
    if (ForExec)
      continue;
    // libc maps a stack for the child, which has to fit.
    constexpr uint64_t SpawnStackSize = 256 << 10;
    if (char *Probe = mapMemory(SpawnStackSize))
      systemCall(SYS_munmap, Probe, SpawnStackSize);
    else
      askKernel(MemoryResources[I], &Kernels, nullptr);
  }
}

ExactLimits::~ExactLimits() {
  for (unsigned I = 0; I != std::size(Raised); ++I)
    if (Lowered[I])
      askKernel(MemoryResources[I], &Raised[I].Given, nullptr);
}

// NOLINTBEGIN(readability-identifier-naming)
INTERPOSER int prlimit(pid_t Pid, __rlimit_resource Resource, const rlimit *New,
                       rlimit *Old) noexcept {
  return withErrno(exchangeLimit(Pid, Resource, New, Old));
}

INTERPOSER int setrlimit(int Resource, const rlimit *New) noexcept {
  return withErrno(exchangeLimit(0, Resource, New, nullptr));
}

INTERPOSER int getrlimit(int Resource, rlimit *Old) noexcept {
  return withErrno(exchangeLimit(0, Resource, nullptr, Old));
}

INTERPOSER int prlimit64(pid_t, __rlimit_resource, const rlimit64 *,
                         rlimit64 *) noexcept __attribute__((alias("prlimit")));
INTERPOSER int setrlimit64(int, const rlimit64 *) noexcept
    __attribute__((alias("setrlimit")));
INTERPOSER int getrlimit64(int, rlimit64 *) noexcept
    __attribute__((alias("getrlimit")));
// NOLINTEND(readability-identifier-naming)
