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
#include <algorithm>
#include <array>
#include <utility>

using namespace llvm::pgo;
using namespace llvm::pgo::sampler;

namespace {
struct Totals {
  uint64_t Branches, Indirect, Instructions;
  /// About how many different exits were taken.
  uint64_t Distinct;
};

/// The return addresses at some point of a burst.
///
/// Frames that were live throughout are found by following frame pointers from
/// the shallowest call or return, where no prologue is half done. The others
/// come from the log, so they are right even without frame pointers.
class CallStack {
public:
  /// Starts before the first entry.
  CallStack(const Trace &Burst, const greg_t *Registers);

  /// Has no branch, since none could be predicted.
  void step(const LogEntry &Entry) {
    Frames[Top - 1] = LoggedCall | uint64_t(&Entry - Log);
    Top -= Entry.depthChange();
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
  int Depth = 0;
  for (const LogEntry *Entry = Burst.Begin; Entry != Burst.End; ++Entry) {
    Depth += Entry->depthChange();
    if (Depth < 0) {
      Depth = 0;
      Frames[Bottom++] = Entry->Target;
      Shallowest = Entry;
    } else if (!Shallowest && Depth) {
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

static Totals addUp(const Trace &Burst) {
  uint64_t Branches = 0, Indirect = 0, Instructions = 0, Distinct = 0;
  std::array<bool, 4096> Seen = {};
  for (const LogEntry *Entry = Burst.Begin; Entry != Burst.End; ++Entry) {
    Branches += Entry->isBranch();
    Indirect += Entry->isIndirect();
    Instructions += Entry->instructions();
    Distinct += !std::exchange(Seen[Entry->exit() % Seen.size()], true);
  }
  return {Branches, Indirect, Instructions, Distinct};
}

/// Estimates how long the burst's instructions would have taken in place: their
/// time at full speed, and the stalls. Those are whatever part of the measured
/// time tracing cannot account for. test/benchmarks/record.py judges the
/// result.
static uint64_t nativeCycles(const Trace &Burst, const Totals &Sum) {
  // Generous bounds on what tracing adds. New code is cold in every cache and
  // predictor, and each entry after the first follows a change to the code.
  constexpr uint64_t PerBurst = 1000, PerReentry = 8000, PerDistinctExit = 600,
                     PerIndirect = 12, PerBranch = 5;
  uint64_t Tracing = PerBurst + (Burst.Entries - 1) * PerReentry +
                     Sum.Distinct * PerDistinctExit +
                     Sum.Indirect * PerIndirect + Sum.Branches * PerBranch;
  uint64_t FullSpeed = (Sum.Instructions + 3 * Sum.Branches) / 4;
  return FullSpeed + Burst.Cycles - std::min(Burst.Cycles, Tracing);
}

/// How many branches from the start of a burst its windows may start at.
///
/// Spreading them out gives more varied samples. But no burst runs across a
/// system call, so the code just after one is short of samples, for as far as
/// the spread reaches. It is kept to a fraction of the usual distance between
/// two.
static uint64_t chooseSpread(CutHistory &History, const Trace &Burst,
                             uint64_t Branches) {
  constexpr uint64_t OneCut = 256;
  History.Branches += Branches - History.Branches / 32;
  History.Cuts += (Burst.WasCut ? OneCut : 0) - (History.Cuts + 31) / 32;
  uint64_t Distance = History.Branches * OneCut / (History.Cuts + 1);
  // Where the sampler itself has ended the burst, all windows fit into it.
  uint64_t Reach = Burst.WasCut ? LogCapacity : Branches;
  return std::min(std::max<uint64_t>(Distance / 8, 1),
                  Reach - std::min<uint64_t>(Reach, MaxBranches) + 1);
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
  Totals Sum = addUp(Burst);
  uint64_t Branches = Sum.Branches;
  if (Branches < 2)
    return;
  uint64_t Spread = chooseSpread(Self.Cuts, Burst, Branches);
  uint64_t Wanted = Weight * SampleCycles * Branches / nativeCycles(Burst, Sum);
  uint64_t Count = (Wanted + Self.Ticks.random(UnitWeight)) / UnitWeight;
  if (!Count)
    return;

  isInModule(Registers[REG_RIP]); // The last branch may have led to a new one.
  CallStack Stack(Burst, Registers);
  Outbox Out(Self.Tid);
  // One window starts at a random point in each of Count equal parts.
  uint64_t Seen = 0;
  const LogEntry *Next = Burst.Begin;
  auto Step = [&] {
    Stack.step(*Next);
    Seen += Next++->isBranch();
  };
  for (uint64_t I = 0; I != Count; ++I) {
    uint64_t Start = (I * Spread + Self.Ticks.random(Spread)) / Count;
    if (Start + 1 >= Branches)
      return;
    uint64_t End = std::min(Start + MaxBranches, Branches);
    while (Seen < End)
      Step();
    for (unsigned Delay = endAfter(Next - 1, Burst.End); Delay; --Delay)
      Step();
    if (!sendWindow(Out, Next - 1, End - Start, Stack))
      return;
  }
}
