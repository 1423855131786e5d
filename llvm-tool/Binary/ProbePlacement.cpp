//===- ProbePlacement.cpp - Converting the addresses of probes ------------===//

#include "Binary/ProbePlacement.h"
#include "Binary/BasicBlocks.h"

using namespace llvm;
using namespace llvm::pgo;

/// The address of each instruction of \p Function, and of its end, once it is
/// tightened.
static std::vector<uint64_t> tighten(const FunctionBlocks &Function) {
  // x86 has jumps of 2 bytes, which reach 128 bytes back and 127 on. Each
  // starts short, and grows until all reach.
  constexpr uint8_t ShortSize = 2;
  struct ShortJump {
    size_t Index, Target;
    uint8_t LongSize;
  };
  ArrayRef<MachineInstruction> Code = Function.instructions();
  std::vector<uint8_t> Sizes(Code.size());
  std::vector<ShortJump> Jumps;
  for (size_t Index = Code.size(), NextKept = Index; Index--;) {
    const MachineInstruction &I = Code[Index];
    if (Function.isPadding(Index))
      continue;
    Sizes[Index] = I.Size;
    uint8_t LongSize = I.Kind == InstructionKind::Jump ? 5 : 6;
    bool IsJump = I.IsDirect && !I.isCall();
    if (IsJump && !Function.contains(I.target())) {
      // BOLT keeps tail calls long.
      Sizes[Index] = I.Size == ShortSize ? LongSize : I.Size;
    } else if (IsJump) {
      size_t Target = Function.find(I.target());
      if (Target > Index && Target <= NextKept) {
        Sizes[Index] = 0;
        continue;
      }
      if (I.Size == LongSize || I.Size == ShortSize) {
        Sizes[Index] = ShortSize;
        Jumps.push_back({Index, Target, LongSize});
      }
    }
    NextKept = Index;
  }

  std::vector<uint64_t> Addresses(Code.size() + 1, Function.symbol().Address);
  for (size_t Before = SIZE_MAX; Before != Jumps.size();) {
    Before = Jumps.size();
    for (size_t I = 0; I < Code.size(); ++I)
      Addresses[I + 1] = Addresses[I] + Sizes[I];
    erase_if(Jumps, [&](const ShortJump &Jump) {
      if (isInt<8>(Addresses[Jump.Target] - Addresses[Jump.Index + 1]))
        return false;
      Sizes[Jump.Index] = Jump.LongSize;
      return true;
    });
  }
  return Addresses;
}

static void place(const MCDecodedPseudoProbe &Probe,
                  const FunctionBlocks &Function, ArrayRef<uint64_t> Tightened,
                  ProbePlacement &Result) {
  ArrayRef<MachineInstruction> Code = Function.instructions();
  size_t At = Function.find(Probe.getAddress());
  if (!Function.isUnderstood() || At == Code.size()) {
    Result.InFile = Result.Tightened = Probe.getAddress();
    return;
  }
  if (Probe.isBlock())
    At = Function.blockStart(At);
  size_t Kept = At;
  while (Function.isPadding(Kept) && Kept + 1 < Code.size() &&
         !Function.startsBlock(Kept + 1))
    ++Kept;
  Result.InFile = Code[Probe.isBlock() ? At : Kept].Address;
  // A block of nothing but padding goes, and its probes with it.
  if (!Function.isPadding(Kept))
    Result.Tightened = Tightened[Kept];
}

std::vector<ProbePlacement> pgo::placeProbes(const BinaryFile &File,
                                             const SymbolTable &Symbols,
                                             const PseudoProbes &Probes) {
  const AddressProbesMap &Sorted = Probes.getAddress2ProbesMap();
  std::vector<ProbePlacement> Result(Sorted.size());
  std::vector<const Symbol *> Functions;
  const Symbol *Current = nullptr;
  for (auto [Probe, Placement] : zip_equal(Sorted, Result)) {
    uint64_t Address = Probe.get().getAddress();
    if (!Current || Address - Current->Address >= Current->Size)
      Current = Symbols.findFunction(Address);
    Placement.Function = Current;
    if (Current && (Functions.empty() || Functions.back() != Current))
      Functions.push_back(Current);
  }

  size_t Next = 0;
  for (const FunctionBlocks &Function :
       FunctionBlocks::decode(File, Functions)) {
    std::vector<uint64_t> Tightened = tighten(Function);
    for (; Next < Result.size(); ++Next) {
      if (Result[Next].Function == &Function.symbol())
        place(Sorted[Next], Function, Tightened, Result[Next]);
      else if (Result[Next].Function)
        break;
    }
  }
  return Result;
}
