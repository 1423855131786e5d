//===- Withdrawal.cpp - Giving up the bursts of a process -----------------===//

#include "Runtime/Sampler/Withdrawal.h"
#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/Outbox.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/Thread.h"
#include <algorithm>
#include <iterator>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

bool sampler::hasMemoryLimit() {
  return std::any_of(
      std::begin(MemoryResources), std::end(MemoryResources), [](int Resource) {
        rlimit Limit = {};
        return !systemCall(SYS_prlimit64, 0, Resource, 0, &Limit) &&
               limitsMemory(Limit.rlim_cur);
      });
}

void sampler::withdraw(Obstacle Cause) {
  if (!TheChannel || !isSampledProcess() || !stopWantingSamples())
    return;
  SignalsBlocked Quiet;
  // Other threads stop their own at the next tick.
  if (Thread *Self = Thread::current())
    Self->Ticks.stop();
  CodeCache::release();
  {
    Outbox Out(systemCall(SYS_gettid));
    if (auto *Packet = Out.add<WithdrawalPacket>(PacketKind::Withdrawal))
      Packet->Cause = Cause;
  }
  Outbox::close();
  Thread::unmapSpares();
}
