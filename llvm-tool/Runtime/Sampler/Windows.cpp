//===- Windows.cpp - Turns a burst into samples ---------------------------===//
//
// A sample is a window of the log, with the call stack just after the window's
// last branch.
//
// Bursts start by time, so code that is slow for each branch gets more than its
// share of them. Readers count samples and ignore their periods. The number of
// windows is therefore in proportion to the rate at which the program was
// taking branches, as if a branch counter had started each one.
//
//===----------------------------------------------------------------------===//

#include "Runtime/Sampler/Windows.h"
#include "Runtime/Sampler/CodeCache.h"
#include "Runtime/Sampler/Modules.h"
#include "Runtime/Sampler/Outbox.h"
#include "Runtime/Sampler/System.h"
#include "Runtime/Sampler/Thread.h"
#include <algorithm>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

namespace {
/// The return addresses at some point of a burst.
///
/// Frames that were live throughout are found by following frame pointers from
/// the shallowest call or return, where no prologue is half done. The others
/// come from the log, so they are right even without frame pointers.
class CallStack {
public:
  /// Starts before the first entry.
  CallStack(const Trace &Burst, const greg_t *Registers);

  void step(const LogEntry &Entry) {
    if (Entry.isCall())
      Frames[--Top] = LoggedCall | uint64_t(&Entry - Log);
    else if (Entry.isReturn())
      ++Top;
  }

  unsigned depth() const { return Bottom - Top; }

  /// 0 is the innermost.
  uint64_t operator[](unsigned Index) const {
    uint64_t Frame = Frames[Top + Index];
    if (!(Frame & LoggedCall))
      return Frame;
    const Exit &Call = CodeCache::exit(Log[Frame & ~LoggedCall]);
    return Call.From + Call.Length;
  }

private:
  void followFramePointers(uint64_t FramePointer, uint64_t StackPointer);

  /// Marks an index in the log: most calls return before any window needs them.
  static constexpr uint64_t LoggedCall = uint64_t(1) << 63;

  const LogEntry *Log;
  unsigned Top = LogCapacity, Bottom = LogCapacity;
  uint64_t Frames[2 * LogCapacity + MaxFrames];
};
} // namespace

static bool isInModule(uint64_t Address) {
  if (modules::isKnown(Address))
    return true;
  if (!CodeCache::tryLock())
    return false;
  bool Found = modules::discover(Address);
  CodeCache::unlock();
  return Found;
}

CallStack::CallStack(const Trace &Burst, const greg_t *Registers)
    : Log(Burst.Begin) {
  uint64_t StackPointer = Registers[REG_RSP];
  const LogEntry *Shallowest = nullptr;
  unsigned Calls = 0;
  for (const LogEntry *Entry = Burst.Begin; Entry != Burst.End; ++Entry) {
    if (Entry->isCall()) {
      if (Calls++ == 0)
        Shallowest = Entry;
    } else if (Entry->isReturn() && Calls) {
      --Calls;
    } else if (Entry->isReturn()) {
      Frames[Bottom++] = Entry->Target;
      Shallowest = Entry;
    }
  }
  followFramePointers(Shallowest
                          ? StackPointer + int32_t(Shallowest->FramePointer -
                                                   uint32_t(StackPointer))
                          : Registers[REG_RBP],
                      StackPointer);
}

/// In code without frame pointers the register holds anything at all.
void CallStack::followFramePointers(uint64_t FramePointer,
                                    uint64_t StackPointer) {
  constexpr uint64_t MaxFrameSize = 1 << 20;
  uint64_t Lowest = StackPointer - RedZoneSize, ReadableEnd = 0;
  for (unsigned I = 1; I != MaxFrames; ++I) {
    if (FramePointer % 16 || FramePointer - Lowest > MaxFrameSize)
      return;
    if (FramePointer >= ReadableEnd && !isReadable(FramePointer))
      return;
    ReadableEnd = alignUp(FramePointer + 1, PageSize);
    const auto *Record = reinterpret_cast<const uint64_t *>(FramePointer);
    uint64_t ReturnAddress = Record[1];
    if (!isInModule(ReturnAddress))
      return;
    Frames[Bottom++] = ReturnAddress;
    Lowest = FramePointer + 16;
    FramePointer = Record[0];
  }
}

/// Estimates how long the burst's instructions would have taken in place.
static uint64_t nativeCycles(const Trace &Burst) {
  uint64_t Instructions = 0, Overhead = Burst.Entries * 600;
  for (const LogEntry *Entry = Burst.Begin; Entry != Burst.End; ++Entry) {
    Instructions += Entry->instructions();
    Overhead += Entry->isIndirect() ? 60 : 12;
  }
  uint64_t Measured = Burst.Cycles - std::min(Burst.Cycles, Overhead);
  return std::max<uint64_t>(Measured,
                            Instructions / 3 + (Burst.End - Burst.Begin));
}

/// llvm-profgen distrusts a stack at the start or the end of a function, and
/// drops the sample. Returns how many entries after \p Last to end a window so
/// that it does not.
static unsigned endAfter(const LogEntry *Last, const LogEntry *End) {
  constexpr unsigned MaxDelay = 12;
  for (unsigned I = 0; I != MaxDelay && Last + I + 1 != End; ++I) {
    const LogEntry &Entry = Last[I], &Next = Last[I + 1];
    if ((Entry.kind() == ExitKind::Conditional || Entry.isReturn()) &&
        !(Next.isReturn() && Next.instructions() <= 2))
      return I;
  }
  return 0;
}

static bool sendWindow(Outbox &Out, const LogEntry *Last, unsigned NumBranches,
                       const CallStack &Stack) {
  unsigned NumFrames = std::min(Stack.depth() + 1, MaxFrames);
  auto *Sample = Out.add<SamplePacket>(PacketKind::Sample,
                                       (2 * NumBranches + NumFrames) * 8);
  if (!Sample)
    return false;
  Sample->NumBranches = NumBranches;
  Sample->NumFrames = NumFrames;
  auto *Word = reinterpret_cast<uint64_t *>(Sample + 1);
  for (const LogEntry *Entry = Last; NumBranches; --Entry) {
    if (!Entry->isBranch())
      continue;
    *Word++ = CodeCache::exit(*Entry).From;
    *Word++ = CodeCache::targetOf(*Entry);
    --NumBranches;
  }
  *Word++ = CodeCache::targetOf(*Last);
  for (unsigned I = 0; I + 1 != NumFrames; ++I)
    *Word++ = Stack[I];
  return true;
}

void sampler::sendWindows(Thread &Self, const Trace &Burst,
                          const greg_t *Registers, uint64_t Weight) {
  uint64_t Branches = std::count_if(
      Burst.Begin, Burst.End, [](const LogEntry &E) { return E.isBranch(); });
  if (Branches < 2)
    return;
  // A reader gets its ranges from between the branches of a window.
  uint64_t Length = std::min<uint64_t>(Branches, MaxBranches);
  uint64_t Wanted = Weight * SampleCycles * Branches * (MaxBranches - 1) /
                    (nativeCycles(Burst) * (Length - 1));
  Wanted = std::min(Wanted, Weight * SampleCycles);
  uint64_t Count = (Wanted + Self.Ticks.random(UnitWeight)) / UnitWeight;
  if (!Count)
    return;

  isInModule(Registers[REG_RIP]); // The last branch may have led to a new one.
  CallStack Stack(Burst, Registers);
  Outbox Out(Self.Tid);
  // One window ends at a random point in each of Count equal parts.
  uint64_t Choices = Branches - Length + 1, Seen = 0;
  const LogEntry *Next = Burst.Begin;
  for (uint64_t I = 0; I != Count; ++I) {
    uint64_t End = Length + (I * Choices + Self.Ticks.random(Choices)) / Count;
    for (; Seen < End; ++Next) {
      Stack.step(*Next);
      Seen += Next->isBranch();
    }
    for (unsigned Extra = endAfter(Next - 1, Burst.End); Extra; --Extra, ++Next) {
      Stack.step(*Next);
      Seen += Next->isBranch();
    }
    if (!sendWindow(Out, Next - 1, Length, Stack))
      return;
  }
}
