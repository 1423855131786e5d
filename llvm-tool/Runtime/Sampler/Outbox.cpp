//===- Outbox.cpp - Sending packets to the recorder -----------------------===//

#include "Runtime/Sampler/Outbox.h"
#include "Runtime/Sampler/Process.h"
#include "Runtime/Sampler/System.h"
#include <cstring>
#include <sys/prctl.h>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

/// The outboxes that are using the slots.
static std::atomic<int> Senders;
static std::atomic<bool> Closed;

void Outbox::close() {
  Closed = true;
  while (Senders > 0)
    systemCall(SYS_sched_yield);
  systemCall(SYS_munmap, TheChannel->Slots, sizeof(TheChannel->Slots));
}

void Outbox::forgetAfterFork() { Senders = 0; }

/// Takes the lowest free slot, which keeps the pages in use few.
bool Outbox::claim() {
  ++Senders;
  if (Closed) {
    --Senders;
    return false;
  }
  for (unsigned I = 0; I != Channel::NumSlots; ++I) {
    std::atomic<int32_t> &State = TheChannel->States[I];
    int32_t Expected = Channel::Free;
    if (State != Expected ||
        !State.compare_exchange_strong(Expected, ProcessID))
      continue;
    Current = &TheChannel->Slots[I];
    Current->Ticket = TheChannel->NextTicket++;
    Current->Time = readClock(CLOCK_MONOTONIC);
    Current->Pid = ProcessID;
    Current->Tid = Tid;
    Used = 0;
    return true;
  }
  ++TheChannel->Lost;
  --Senders;
  return false;
}

void Outbox::send() {
  if (!Current)
    return;
  Current->Size = Used;
  TheChannel->States[Current - TheChannel->Slots] = Channel::Ready;
  Current = nullptr;
  --Senders;
}

Packet *Outbox::allocate(PacketKind Kind, uint64_t Size) {
  Size = alignUp(Size, 8);
  if (Used + Size > sizeof(Slot::Packets))
    send();
  if (!Current && !claim())
    return nullptr;
  auto *Result = reinterpret_cast<Packet *>(Current->Packets + Used);
  Result->Kind = Kind;
  Result->Size = Size;
  Used += Size;
  return Result;
}

void sampler::sendTask(PacketKind Kind, int Tid, int ParentPid) {
  Outbox Out(Tid);
  if (auto *Task = Out.add<TaskPacket>(Kind)) {
    Task->ParentPid = ParentPid;
    memset(Task->Name, 0, sizeof(Task->Name));
    systemCall(SYS_prctl, PR_GET_NAME, Task->Name);
  }
}
