//===- StackUnwinder.cpp - The calling context of each branch -------------===//

#include "Samples/StackUnwinder.h"

using namespace llvm;
using namespace llvm::pgo;

/// The end of the range after the newest branch, which was not recorded.
static constexpr CodeID NoEnd = FirstReservedCodeID;
/// What precedes an instruction that no call returns to.
static constexpr CodeID NoCall = FirstReservedCodeID + 1;

StackUnwinder::StackUnwinder(ProfiledBinary &Binary, const BinarySet &Set,
                             unsigned Index, std::mutex &Lock)
    : Binary(Binary), Set(Set), Lock(Lock),
      Unknown(Stacks.child(EmptyPath, NoCall)) {
  ArrayRef<BinarySet::NumberedSegment> Segments = Set.segmentsOf(Index);
  First = Segments.front().First;
  Size = Segments.back().First + Segments.back().FileSize - First;
}

/// Like llvm-profgen, this takes each to be two instructions long.
bool StackUnwinder::isInPrologueOrEpilogue(CodeID IP) {
  auto [Known, IsNew] = Frameless.try_emplace(IP);
  if (!IsNew)
    return Known->second;
  std::lock_guard Guard(Lock);
  InstructionIndex &Code = Binary.instructions();
  const MachineInstruction *Here = Code.at(addressOf(IP));
  if (!Here)
    return false;
  const MachineInstruction *Next = Code.at(Here->end());
  if (Here->isReturn() || (Next && Next->isReturn()))
    return Known->second = true;
  ArrayRef<MachineInstruction> Stretch = Code.stretchAt(Here->Address);
  if (Here - Stretch.data() >= 2)
    return false;
  const FunctionTable::Part *Part = Binary.functions().findPart(Here->Address);
  return Known->second = Part && Part->Range.start() == Stretch[0].Address;
}

/// OutsideCode if \p Code is no instruction of this binary.
CodeID StackUnwinder::callReturningTo(CodeID Code) {
  if (!owns(Code))
    return OutsideCode;
  auto [Known, IsNew] = Calls.try_emplace(Code, OutsideCode);
  if (IsNew) {
    std::lock_guard Guard(Lock);
    uint64_t Address = addressOf(Code);
    if (const auto *Call = Binary.instructions().callBefore(Address))
      Known->second = Code - Call->Size;
    else if (Binary.instructions().at(Address))
      Known->second = NoCall;
  }
  return Known->second;
}

StackUnwinder::Step StackUnwinder::analyze(TraceKey Key) {
  CodeID ReturnsAfter = callReturningTo(Key.To);
  std::lock_guard Guard(Lock);
  auto InstructionAt = [&](CodeID Code) {
    return Binary.instructions().at(addressOf(Code));
  };
  const MachineInstruction *Source = InstructionAt(Key.From);
  Step S = {};
  S.Trace = {Source ? Key.From : OutsideCode,
             InstructionAt(Key.To) ? Key.To : OutsideCode,
             InstructionAt(Key.End) ? Key.End : OutsideCode};
  S.Range = checkRange(Binary, addressOf(Key.To), addressOf(Key.End));
  if (!S.Trace.From && !S.Trace.To)
    return S;
  // Leaving the binary and coming back is no gap.
  S.LosesTrack =
      Key.End != NoEnd && (S.Trace.To || S.Trace.End) && !isUsable(S.Range);

  bool AfterCall = ReturnsAfter != OutsideCode && ReturnsAfter != NoCall;
  if (Source ? Source->isReturn() : AfterCall) {
    S.Action = Step::Push;
    S.Call = AfterCall ? ReturnsAfter : OutsideCode;
  } else {
    S.Action = !Source || Source->isCall() ? Step::Pop : Step::Stay;
    S.Call = S.Trace.From;
  }
  return S;
}

PathID StackUnwinder::apply(const Step &S, PathID Callers) {
  if (S.LosesTrack || Callers == Unknown)
    return Unknown;
  if (S.Action == Step::Push)
    return Stacks.child(Callers, S.Call);
  // If the call is not on top, its frame was never seen.
  if (S.Action == Step::Pop && Stacks.label(Callers) == S.Call)
    return Stacks.parent(Callers);
  return Callers;
}

/// A run of frames in other files becomes one, as its branches become one pair.
PathID StackUnwinder::findCallers(ArrayRef<CodeID> Stack, bool StackIsGuess) {
  if (Stack.empty())
    return EmptyPath;
  SmallVector<CodeID, 128> Frames;
  bool WasOutside = callReturningTo(Stack[0]) == OutsideCode;
  for (CodeID ReturnAddress : Stack.drop_front().take_front(MaxPathLength)) {
    CodeID Call = callReturningTo(ReturnAddress);
    if (Call == NoCall && !StackIsGuess) {
      BadReturns.insert(ReturnAddress);
      break;
    }
    bool IsOutside = Call == OutsideCode || Call == NoCall;
    if (!IsOutside || !WasOutside)
      Frames.push_back(IsOutside ? OutsideCode : Call);
    WasOutside = IsOutside;
  }
  if (!Frames.empty() && Frames.back() == OutsideCode)
    Frames.pop_back();

  PathID Callers = EmptyPath;
  for (CodeID Call : reverse(Frames))
    Callers = Stacks.child(Callers, Call);
  return Callers;
}

void StackUnwinder::add(ArrayRef<CodeID> Stack, bool StackIsGuess,
                        ArrayRef<std::pair<CodeID, CodeID>> Branches,
                        uint64_t Count) {
  PathID Callers = findCallers(Stack, StackIsGuess);
  CodeID End = NoEnd;
  for (auto [From, To] : Branches) {
    TraceKey Key = {owns(From) ? From : OutsideCode,
                    owns(To) ? To : OutsideCode, End};
    if (!Key.From && !Key.To)
      continue;
    auto [Found, IsNew] = StepIndices.try_emplace(Key, Steps.size());
    if (LLVM_UNLIKELY(IsNew))
      Steps.push_back(analyze(Key));
    const Step &S = Steps[Found->second];
    Counts[uint64_t(Callers) << 32 | Found->second] += Count;
    if (S.Action == Step::Skip)
      continue;
    Callers = apply(S, Callers);
    End = Key.From;
  }
}

Tally<RangeState>
StackUnwinder::finish(AddressCounts &Result,
                      std::set<uint64_t> &BadReturnAddresses) {
  for (CodeID Code : BadReturns)
    BadReturnAddresses.insert(addressOf(Code));

  // A context starts after the last frame of another file, since the compiler
  // cannot inline through that.
  std::vector<PathID> Paths(Stacks.size(), EmptyPath);
  for (PathID Stack = 1; Stack < Stacks.size(); ++Stack)
    if (CodeID Call = Stacks.label(Stack); owns(Call))
      Paths[Stack] =
          Result.Paths.child(Paths[Stacks.parent(Stack)], addressOf(Call));

  Tally<RangeState> States;
  for (auto [Key, Count] : Counts) {
    PathID Callers = Hi_32(Key);
    const Step &S = Steps[Lo_32(Key)];
    States[S.Range] += Count;
    if (!S.Trace.To)
      continue;
    uint64_t To = addressOf(S.Trace.To);
    if (isUsable(S.Range))
      Result.Ranges.push_back(
          {To, addressOf(S.Trace.End), Count, Paths[Callers]});
    Result.Branches.push_back(
        {addressOf(S.Trace.From), To, Count,
         S.Trace.From ? Paths[apply(S, Callers)] : EmptyPath});
  }
  return States;
}
