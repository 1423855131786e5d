//===- RangeCounts.cpp - From recorded addresses to ranges that ran -------===//
//
// Without branch records, only time is known. The instructions of a basic block
// all run equally often, so its samples divided by its length estimate how
// often. That also evens out the skid of the interrupt.
//
//===----------------------------------------------------------------------===//

#include "Samples/RangeCounts.h"

using namespace llvm;
using namespace llvm::pgo;

RangeState pgo::checkRange(ProfiledBinary &Binary, uint64_t First,
                           uint64_t Last) {
  InstructionIndex &Code = Binary.instructions();
  if (Code.stretchAt(First).empty() || Code.stretchAt(Last).empty())
    return RangeState::Outside;
  const MachineInstruction *End = Code.at(Last);
  if (!End || !Code.at(First))
    return RangeState::NoInstruction;
  if (!Code.fallsThrough(First, Last))
    return RangeState::NotStraight;
  return End->isTransfer() ? RangeState::Good : RangeState::Interrupted;
}

Tally<RangeState> pgo::countTraces(ProfiledBinary &Binary,
                                   AddressCounts &Counts) {
  InstructionIndex &Code = Binary.instructions();
  Tally<RangeState> States;
  for (auto [From, To, End, Count] : Counts.Traces) {
    if (Code.at(To))
      Counts.Branches.push_back(
          {Code.at(From) ? From : ExternalAddress, To, Count});
    RangeState State = checkRange(Binary, To, End);
    States[State] += Count;
    if (isUsable(State))
      Counts.Ranges.push_back({To, End, Count});
  }
  return States;
}

using AddressSamples = ArrayRef<std::pair<uint64_t, uint64_t>>;

/// \p Samples are sorted, and at instructions of \p Code.
static void estimateBlocks(ArrayRef<MachineInstruction> Code,
                           AddressSamples Samples, AddressCounts &Counts) {
  DenseSet<uint64_t> Leaders;
  for (const MachineInstruction &I : Code) {
    if (!I.isTransfer() || I.isCall())
      continue;
    Leaders.insert(I.end());
    if (I.IsDirect && I.target() <= Code.back().Address)
      Leaders.insert(I.target());
  }

  while (!Samples.empty()) {
    size_t Length = 1;
    while (Length < Code.size() && !Leaders.contains(Code[Length].Address))
      ++Length;
    ArrayRef<MachineInstruction> Block = Code.take_front(Length);
    Code = Code.drop_front(Length);

    uint64_t Sum = 0;
    while (!Samples.empty() && Samples[0].first <= Block.back().Address)
      Sum += Samples.consume_front().second;
    if (!Sum)
      continue;
    uint64_t Count = divideCeil(SaturatingMultiply(Sum, EstimateScale), Length);
    Counts.Ranges.push_back({Block[0].Address, Block.back().Address, Count});
    for (const MachineInstruction &I : Block)
      if (I.IsDirect && (I.isCall() || I.Kind == InstructionKind::Jump))
        Counts.Branches.push_back({I.Address, I.target(), Count});
  }
}

/// A function was entered at least as often as its first block ran.
static void addUnseenCalls(ProfiledBinary &Binary, AddressCounts &Counts) {
  erase_if(Counts.Branches, [&](const CountedPair &Branch) {
    return !Binary.instructions().at(Branch.To);
  });
  DenseMap<uint64_t, uint64_t> Seen;
  for (const CountedPair &Branch : Counts.Branches)
    Seen[Branch.To] += Branch.Count;
  for (const CountedPair &Range : Counts.Ranges)
    if (const FunctionTable::Part *Part =
            Binary.functions().findPart(Range.From))
      if (uint64_t Calls = Seen.lookup(Range.From);
          Part->Range.start() == Range.From && Range.Count > Calls)
        Counts.Branches.push_back(
            {ExternalAddress, Range.From, Range.Count - Calls});
}

Tally<SampleLoss>
pgo::estimateCounts(ProfiledBinary &Binary,
                    MutableArrayRef<std::pair<uint64_t, uint64_t>> Samples,
                    AddressCounts &Counts) {
  sort(Samples);
  Tally<SampleLoss> Lost;
  std::vector<std::pair<uint64_t, uint64_t>> Usable;
  for (auto [Address, Count] : Samples)
    if (!Binary.instructions().at(Address))
      Lost[SampleLoss::NoInstruction] += Count;
    else if (!Binary.functions().find(Address))
      Lost[SampleLoss::NoSource] += Count;
    else
      Usable.emplace_back(Address, Count);

  for (AddressSamples Left = Usable; !Left.empty();) {
    ArrayRef<MachineInstruction> Code =
        Binary.instructions().stretchAt(Left[0].first);
    AddressSamples Here = Left.take_while(
        [&](const auto &S) { return S.first <= Code.back().Address; });
    estimateBlocks(Code, Here, Counts);
    Left = Left.drop_front(Here.size());
  }
  addUnseenCalls(Binary, Counts);
  return Lost;
}
