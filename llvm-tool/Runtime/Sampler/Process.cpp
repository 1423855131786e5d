//===- Process.cpp - The state of a sampled process -----------------------===//

#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/System.h"

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

Channel *sampler::TheChannel;
int sampler::ProcessID;
std::atomic<bool> sampler::Sandboxed;

bool sampler::isSampledProcess() {
  return !Sandboxed && systemCall(SYS_getpid) == ProcessID;
}

static std::atomic<bool> Withdrawn;

bool sampler::wantsSamples() { return !Withdrawn && !TheChannel->Closed; }

bool sampler::stopWantingSamples() { return !Withdrawn.exchange(true); }
