//===- BurstReceiver.cpp - Takes in what the sampler sends ----------------===//

#include "Record/BurstReceiver.h"
#include "Record/Sources.h"
#include "Runtime/Sampler/Channel.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Process.h"
#include <fcntl.h>
#include <sys/shm.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::pgo::sampler;
using Stamp = PerfDataWriter::Stamp;

Error BurstReceiver::open(uint64_t Period) {
  SegmentID = shmget(IPC_PRIVATE, sizeof(Channel), IPC_CREAT | 0600);
  void *Address = shmat(SegmentID, nullptr, 0);
  if (SegmentID < 0 || reinterpret_cast<intptr_t>(Address) == -1)
    return makeError("cannot share memory with the program: " + sys::StrError(),
                     "allow System V shared memory, or pass --source=timer");
  // Linux lets others attach until the last one has gone.
  shmctl(SegmentID, IPC_RMID, nullptr);
  Shared = static_cast<Channel *>(Address);
  Shared->Token = Token = sys::Process::GetRandomNumber();
  Shared->Period = Period;

  // LD_PRELOAD has no quoting.
  Directory = samplerDirectory();
  if (StringRef(Directory).find_first_of(" :$") != StringRef::npos) {
    DirectoryFD = ::open(Directory.c_str(), O_RDONLY | O_CLOEXEC);
    Directory =
        ("/proc/" + Twine(getpid()) + "/fd/" + Twine(DirectoryFD)).str();
  }
  return Error::success();
}

BurstReceiver::~BurstReceiver() {
  if (Shared)
    shmdt(Shared);
  if (DirectoryFD >= 0)
    ::close(DirectoryFD);
}

Program::Environment BurstReceiver::environment() const {
  auto Joined = [](StringRef Name, const std::string &Ours) {
    std::string Old = sys::Process::GetEnv(Name).value_or("");
    return std::pair(Name.str(), Old.empty() ? Ours : Old + ":" + Ours);
  };
  return {Joined("LD_PRELOAD", Directory + PlatformToken + PreloadName),
          // GCC's AddressSanitizer would refuse to start after the sampler.
          Joined("ASAN_OPTIONS", "verify_asan_link_order=0"),
          {ChannelVariable, (Twine(SegmentID) + ":" + Twine(Token)).str()}};
}

/// Takes a \p Type off the front of \p Bytes. The program can write anything to
/// the channel, by accident too, so each size is checked on a copy.
template <typename Type> static std::optional<Type> take(StringRef &Bytes) {
  if (Bytes.size() < sizeof(Type))
    return std::nullopt;
  Type Result;
  memcpy(&Result, Bytes.data(), sizeof(Type));
  Bytes = Bytes.drop_front(sizeof(Type));
  return Result;
}

static StringRef untilNull(StringRef Text) { return Text.split('\0').first; }

static void writeTask(const TaskPacket &Task, Stamp At,
                      PerfDataWriter &Writer) {
  if (Task.Kind == PacketKind::Exit)
    return Writer.addExit(At, Task.ParentPid, Task.ParentPid);
  if (Task.Kind == PacketKind::Fork)
    Writer.addFork(At, Task.ParentPid, Task.ParentPid);
  Writer.addName(At, untilNull({Task.Name, sizeof(Task.Name)}),
                 Task.Kind == PacketKind::Exec);
}

static void writeMapping(const MappingPacket &Map, StringRef Path, Stamp At,
                         PerfDataWriter &Writer) {
  Writer.addMapping(At,
                    {Map.Address, Map.Length, Map.FileOffset, untilNull(Path),
                     ArrayRef(Map.BuildID).take_front(Map.BuildIDSize)});
}

static void writeSample(const SamplePacket &Sample, StringRef Rest, Stamp At,
                        PerfDataWriter &Writer) {
  ArrayRef Words(reinterpret_cast<const uint64_t *>(Rest.data()),
                 Rest.size() / 8);
  if (Sample.NumFrames &&
      Words.size() == uint64_t(Sample.NumBranches) * 2 + Sample.NumFrames)
    Writer.addSample(At, Words.take_back(Sample.NumFrames),
                     Words.drop_back(Sample.NumFrames));
}

static void writeMessage(const Slot &Message, PerfDataWriter &Writer,
                         std::vector<CoverageChange> &Changes) {
  Stamp At = {Message.Pid, Message.Tid, Message.Time};
  StringRef Packets = StringRef(Message.Packets, sizeof(Message.Packets))
                          .take_front(Message.Size);
  while (true) {
    StringRef Bytes = Packets;
    std::optional<Packet> Header = take<Packet>(Bytes);
    if (!Header || !Header->Size || Header->Size % 8)
      return;
    Bytes = Packets.take_front(Header->Size);
    Packets = Packets.drop_front(Bytes.size());
    switch (Header->Kind) {
    case PacketKind::Exec:
    case PacketKind::Fork:
      Changes.push_back({At, Header->Kind == PacketKind::Exec
                                 ? CoverageChange::Program
                                 : CoverageChange::Thread});
      [[fallthrough]];
    case PacketKind::Exit:
      if (auto Task = take<TaskPacket>(Bytes))
        writeTask(*Task, At, Writer);
      break;
    case PacketKind::Withdrawal:
      if (auto Notice = take<WithdrawalPacket>(Bytes);
          Notice && Notice->Cause <= Obstacle::Last)
        Changes.push_back({At, CoverageChange::Withdrawal, Notice->Cause});
      break;
    case PacketKind::Mapping:
      if (auto Map = take<MappingPacket>(Bytes))
        writeMapping(*Map, Bytes, At, Writer);
      break;
    case PacketKind::Sample:
      if (auto Sample = take<SamplePacket>(Bytes))
        writeSample(*Sample, Bytes, At, Writer);
      break;
    }
  }
}

std::vector<CoverageChange> BurstReceiver::drain(PerfDataWriter &Writer) {
  // A message begun during the scan could depend on one that the scan missed.
  uint64_t Horizon = Shared->NextTicket;
  std::vector<std::pair<uint64_t, unsigned>> Ready;
  for (unsigned I = 0; I != Channel::NumSlots; ++I)
    if (Shared->States[I] == Channel::Ready &&
        Shared->Slots[I].Ticket < Horizon)
      Ready.emplace_back(Shared->Slots[I].Ticket, I);
  sort(Ready);

  std::vector<CoverageChange> Changes;
  for (auto [Ticket, Index] : Ready) {
    writeMessage(Shared->Slots[Index], Writer, Changes);
    Shared->States[Index] = Channel::Free;
  }
  reclaimAbandonedSlots();
  return Changes;
}

/// Frees the slots of senders that were killed while filling them.
void BurstReceiver::reclaimAbandonedSlots() {
  auto Now = std::chrono::steady_clock::now();
  if (Now - LastReclaimed < std::chrono::seconds(5))
    return;
  LastReclaimed = Now;
  std::map<unsigned, uint64_t> Before = std::exchange(Unfinished, {});
  for (unsigned I = 0; I != Channel::NumSlots; ++I) {
    int32_t Sender = Shared->States[I];
    if (Sender == Channel::Free || Sender == Channel::Ready)
      continue;
    uint64_t Ticket = Unfinished[I] = Shared->Slots[I].Ticket;
    if (auto Old = Before.find(I);
        Old != Before.end() && Old->second == Ticket && getpgid(Sender) < 0)
      Shared->States[I].compare_exchange_strong(Sender, Channel::Free);
  }
}

void BurstReceiver::close() { Shared->Closed = true; }

uint64_t BurstReceiver::numBursts() const { return Shared->Bursts; }
uint64_t BurstReceiver::numUntraced() const { return Shared->Untraced; }
uint64_t BurstReceiver::numLost() const { return Shared->Lost; }
