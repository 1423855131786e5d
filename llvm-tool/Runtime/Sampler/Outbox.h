//===- Outbox.h - Sending packets to the recorder -------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_OUTBOX_H
#define LLVM_PGO_RUNTIME_SAMPLER_OUTBOX_H

#include "Runtime/Sampler/Channel.h"

namespace llvm::pgo::sampler {

/// Packets of one thread. They are sent a slot at a time, and at the end.
class Outbox {
public:
  explicit Outbox(int Tid) : Tid(Tid) {}
  Outbox(const Outbox &) = delete;
  ~Outbox() { send(); }

  /// Appends a packet with \p Extra bytes after it. Never waits: returns null
  /// if the recorder has fallen behind.
  template <typename Type> Type *add(PacketKind Kind, uint64_t Extra = 0) {
    return static_cast<Type *>(allocate(Kind, sizeof(Type) + Extra));
  }

  /// Unmaps the slots; later packets are dropped.
  static void close();
  static void forgetAfterFork();

private:
  Packet *allocate(PacketKind Kind, uint64_t Size);
  bool claim();
  void send();

  int Tid;
  Slot *Current = nullptr;
  uint64_t Used = 0;
};

/// Sends an Exec, Fork or Exit.
void sendTask(PacketKind Kind, int Tid, int ParentPid);

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_OUTBOX_H
