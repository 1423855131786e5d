//===- Channel.h - What the sampler shares with the recorder --------------===//
//
// One System V shared memory segment joins the recorder to every sampled
// process. It needs no descriptor or path, so a program can close all of the
// former and change its root.
//
// A sender claims any free slot, fills it with packets and marks it ready. One
// that is killed meanwhile holds up nobody. Tickets give the order: a message
// begun after another was finished has the greater ticket.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_RUNTIME_SAMPLER_CHANNEL_H
#define LLVM_PGO_RUNTIME_SAMPLER_CHANNEL_H

#include <atomic>
#include <cstdint>
#include <sys/resource.h>

namespace llvm::pgo::sampler {

/// The environment variable that holds "<segment ID>:<Channel::Token>".
constexpr char ChannelVariable[] = "LLVM_PGO_SAMPLER";

/// LD_PRELOAD gets a directory and these two. The loader expands the first.
constexpr char PlatformToken[] = "/$PLATFORM/";
constexpr char PreloadName[] = "libllvm-pgo-preload.so";

/// The limits that the sampler's memory counts against.
constexpr int MemoryResources[] = {RLIMIT_AS, RLIMIT_DATA};

/// Whether a process could reach \p Limit.
constexpr bool limitsMemory(uint64_t Limit) { return Limit >> 47 == 0; }

/// Why something that is recorded has no bursts.
enum class Obstacle : uint32_t {
  /// The sampler was not loaded, or did not start.
  NoSampler,
  MemoryLimit,
  LockedMemory,
  Sandbox,
  RawFaultHandler,
  RawThread,
  Last = RawThread
};

/// A sample has the depths of last-branch hardware and of the kernel's stacks.
constexpr unsigned MaxBranches = 32;
constexpr unsigned MaxFrames = 127;

/// A sample is sent for about this many cycles' worth of a tick, in taken
/// branches: at C cycles a branch, a tick yields SampleCycles / C samples.
constexpr uint64_t SampleCycles = 64;

enum class PacketKind : uint32_t {
  Exec,
  Fork,
  Exit,
  Mapping,
  Sample,
  Withdrawal
};

struct Packet {
  PacketKind Kind;
  /// With what follows; a multiple of 8.
  uint32_t Size;
};

/// Exec, Fork (of a process or a thread) and Exit.
struct TaskPacket : Packet {
  uint32_t ParentPid;
  char Name[20];
};

/// The process and its later forks will have no more bursts.
struct WithdrawalPacket : Packet {
  Obstacle Cause;
};

/// The file's path follows, with a null byte.
struct MappingPacket : Packet {
  uint64_t Address, Length, FileOffset;
  uint32_t BuildIDSize;
  uint8_t BuildID[20];
};

/// The branches follow as (from, to), newest first; then the frames, innermost
/// first.
struct SamplePacket : Packet {
  uint32_t NumBranches, NumFrames;
};

struct Slot {
  uint64_t Ticket;
  /// CLOCK_MONOTONIC, in nanoseconds.
  uint64_t Time;
  uint32_t Pid, Tid;
  uint64_t Size;
  char Packets[16384 - 32];
};

struct Channel {
  static constexpr unsigned NumSlots = 2048;
  /// A slot that is being filled has its sender's process ID as its state.
  static constexpr int32_t Free = 0, Ready = -1;

  /// Tells this recording from a later one that has the same segment ID.
  uint64_t Token;
  /// Nanoseconds of a thread's CPU time from one tick to the next.
  uint64_t Period;
  /// Set by the recorder when it wants no more.
  std::atomic<bool> Closed;

  alignas(64) std::atomic<uint64_t> NextTicket;
  /// Messages that found no free slot.
  std::atomic<uint64_t> Lost;
  /// Ticks that started a burst, and those in code that cannot be traced.
  std::atomic<uint64_t> Bursts, Untraced;

  alignas(64) std::atomic<int32_t> States[NumSlots];
  alignas(4096) Slot Slots[NumSlots];
};

} // namespace llvm::pgo::sampler

#endif // LLVM_PGO_RUNTIME_SAMPLER_CHANNEL_H
