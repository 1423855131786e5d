//===- ThreadCounter.cpp - Sums samples on one thread ---------------------===//

#include "Samples/ThreadCounter.h"

using namespace llvm;
using namespace llvm::pgo;

void ThreadCounter::add(const Sample &S) {
  const std::optional<int32_t> &OnlyPid = Shared.Opts.OnlyPid;
  if (OnlyPid && (S.Pid == UnknownPid ? PidIsAbsent : S.Pid != *OnlyPid)) {
    Lost[SampleLoss::OtherProcess] += S.Count;
  } else if (S.OfOtherEvent) {
    Lost[SampleLoss::OtherEvent] += S.Count;
  } else if (Shared.Kind != CountingMethod::Addresses && S.Branches.empty()) {
    Lost[SampleLoss::NoBranches] += S.Count;
  } else {
    Resolver->enter(S);
    if (Shared.Kind == CountingMethod::Addresses)
      addAddress(S);
    else if (Shared.Kind == CountingMethod::Branches)
      addBranches(S);
    else
      addContexts(S);
  }
}

void ThreadCounter::addElsewhere(uint64_t Address, uint64_t Count) {
  if (const ProcessEvent *Mapping = Resolver->mappingAt(Address))
    Elsewhere[Mapping] += Count;
  else if (int64_t(Address) < 0)
    ElsewhereByName["[kernel.kallsyms]"] += Count;
  else
    Lost[SampleLoss::Unmapped] += Count;
}

/// Takes a frame that is a file offset to be in \p Binary, unless it is named.
CodeID ThreadCounter::resolveOffset(const Sample &S, size_t Frame,
                                    unsigned Binary) {
  if (StringRef Path = S.StackFiles[Frame]; !Path.empty()) {
    auto [Known, IsNew] = NamedFiles.try_emplace(Path);
    if (IsNew)
      Known->second = Shared.Set.identify(Path);
    if (Known->second.Kind < BinarySet::SameName ||
        Known->second.Binary != Binary)
      return OutsideCode;
  }
  for (const BinarySet::NumberedSegment &Part : Shared.Set.segmentsOf(Binary))
    if (S.Stack[Frame] - Part.FileOffset < Part.FileSize)
      return Part.First + (S.Stack[Frame] - Part.FileOffset);
  return OutsideCode;
}

void ThreadCounter::addAddress(const Sample &S) {
  CodeID Code = OutsideCode;
  if (!Input->StacksHoldOffsets || S.Stack.empty() || int64_t(S.IP) < 0) {
    Code = Resolver->resolve(S.IP);
    if (!Code)
      addElsewhere(S.IP, S.Count);
  } else if (S.StackFiles[0].empty()) {
    Lost[SampleLoss::UnknownFile] += S.Count;
  } else {
    for (unsigned Binary = 0; Binary < Shared.Set.size() && !Code; ++Binary)
      Code = resolveOffset(S, 0, Binary);
    if (!Code)
      ElsewhereByName[S.StackFiles[0].str()] += S.Count;
  }
  if (Code) {
    Addresses[Code] += S.Count;
    Used += S.Count;
  }
}

StackUnwinder &ThreadCounter::unwinder(unsigned Binary) {
  return Unwinders
      .try_emplace(Binary, *Shared.Binaries[Binary], Shared.Set, Binary,
                   Shared.Lock)
      .first->second;
}

bool ThreadCounter::rejectStack(CodeID IP, uint64_t Count) {
  if (!IP || !unwinder(Shared.Set.binaryOf(IP)).isInPrologueOrEpilogue(IP))
    return false;
  Lost[SampleLoss::UnreliableStack] += Count;
  return true;
}

void ThreadCounter::addBranches(const Sample &S) {
  // llvm-profgen leaves such samples out of text even if it ignores the stacks.
  if (Input->IsText && !Input->StacksHoldOffsets && !S.Stack.empty() &&
      rejectStack(Resolver->resolve(S.Stack[0]), S.Count))
    return;

  CodeID End = OutsideCode, Any = OutsideCode;
  for (const BranchRecord &Branch : S.Branches) {
    CodeID To = Resolver->resolve(Branch.To);
    CodeID From = Resolver->resolve(Branch.From);
    if (From | To)
      Traces[{From, To, To ? End : OutsideCode}] += S.Count;
    Any |= From | To;
    End = From;
  }
  if (Any)
    Used += S.Count;
  else
    addElsewhere(S.Branches[0].To, S.Count);
}

void ThreadCounter::addContexts(const Sample &S) {
  SmallVector<unsigned, 4> Touched;
  const StackUnwinder *Owner = nullptr;

  Branches.resize_for_overwrite(S.Branches.size());
  for (auto [Branch, Resolved] : zip(S.Branches, Branches)) {
    Resolved = {Resolver->resolve(Branch.From), Resolver->resolve(Branch.To)};
    for (CodeID Code : {Resolved.first, Resolved.second})
      if (LLVM_UNLIKELY(!(Owner && Owner->owns(Code)) && Code)) {
        unsigned Binary = Shared.Set.binaryOf(Code);
        Owner = &unwinder(Binary);
        if (!is_contained(Touched, Binary))
          Touched.push_back(Binary);
      }
  }
  if (Touched.empty())
    return addElsewhere(S.Branches[0].To, S.Count);

  bool HoldsOffsets = Input->StacksHoldOffsets && !S.Stack.empty();
  CodeID Newest = Branches[0].second;
  if (HoldsOffsets
          ? Newest &&
                rejectStack(resolveOffset(S, 0, Shared.Set.binaryOf(Newest)),
                            S.Count)
          : !S.Stack.empty() && rejectStack(Resolver->resolve(S.IP), S.Count))
    return;

  Used += S.Count;
  for (unsigned Binary : Touched) {
    auto Frames =
        Shared.Set.isKernel(Binary) && !Input->IsText ? S.KernelStack : S.Stack;
    Stack.clear();
    for (auto [Index, Frame] : enumerate(Frames))
      Stack.push_back(HoldsOffsets ? resolveOffset(S, Index, Binary)
                                   : Resolver->resolve(Frame));
    if (HoldsOffsets && !unwinder(Binary).owns(Newest))
      Stack[0] = OutsideCode;
    unwinder(Binary).add(Stack, HoldsOffsets && S.StackFiles[0].empty(),
                         Branches, S.Count);
  }
}
