//===- InstructionIndex.cpp - Instructions by address ---------------------===//

#include "Binary/InstructionIndex.h"

using namespace llvm;
using namespace llvm::pgo;

InstructionIndex::InstructionIndex(const BinaryFile &File,
                                   const SymbolTable &Symbols)
    : Decoder(File) {
  Stretches.reserve(Symbols.code().size() + File.codeSections().size());
  for (const CodeSection &Section : File.codeSections()) {
    if (Section.Name.starts_with(".plt") || Section.Name == ".iplt" ||
        (!Stretches.empty() && Section.Address < Stretches.back().End))
      continue;
    Stretches.push_back({Section.Address, Section.end(), nullptr});
    for (const Symbol &S : Symbols.codeIn(Section.Address, Section.end())) {
      if (S.Address == Stretches.back().Begin)
        continue;
      Stretches.back().End = S.Address;
      Stretches.push_back({S.Address, Section.end(), nullptr});
    }
  }
}

std::vector<InstructionIndex::Stretch>::iterator
InstructionIndex::seek(uint64_t Address) {
  if (Recent >= Stretches.size() || Address < Stretches[Recent].Begin ||
      Address >= Stretches[Recent].End)
    Recent =
        partition_point(Stretches,
                        [&](const Stretch &S) { return S.End <= Address; }) -
        Stretches.begin();
  return Stretches.begin() + Recent;
}

ArrayRef<MachineInstruction> InstructionIndex::decode(Stretch &S) {
  if (!S.Instructions) {
    Scratch.clear();
    for (uint64_t Address = S.Begin; Address < S.End;) {
      MachineInstruction I = Decoder.decode(Address);
      if (I.Kind != InstructionKind::Invalid)
        Scratch.push_back(I);
      Address = I.end();
    }
    S.Instructions = std::make_unique<std::vector<MachineInstruction>>(Scratch);
  }
  return *S.Instructions;
}

ArrayRef<MachineInstruction> InstructionIndex::stretchAt(uint64_t Address) {
  auto S = seek(Address);
  if (S == Stretches.end() || Address < S->Begin)
    return {};
  return decode(*S);
}

static ArrayRef<MachineInstruction> from(ArrayRef<MachineInstruction> All,
                                         uint64_t Address) {
  return {partition_point(
              All,
              [&](const MachineInstruction &I) { return I.Address < Address; }),
          All.end()};
}

const MachineInstruction *InstructionIndex::at(uint64_t Address) {
  ArrayRef<MachineInstruction> Rest = from(stretchAt(Address), Address);
  return !Rest.empty() && Rest[0].Address == Address ? Rest.data() : nullptr;
}

const MachineInstruction *InstructionIndex::callBefore(uint64_t Address) {
  ArrayRef<MachineInstruction> All = stretchAt(Address - 1);
  ArrayRef<MachineInstruction> Before =
      All.drop_back(from(All, Address).size());
  if (Before.empty() || !Before.back().isCall() ||
      Before.back().end() != Address)
    return nullptr;
  return &Before.back();
}

bool InstructionIndex::allOf(
    uint64_t First, uint64_t Last,
    function_ref<bool(const MachineInstruction &)> Test) {
  for (auto S = seek(First); S != Stretches.end() && S->Begin <= Last; ++S)
    for (const MachineInstruction &I : from(decode(*S), First)) {
      if (I.Address > Last)
        return true;
      if (!Test(I))
        return false;
    }
  return true;
}

void InstructionIndex::forEach(
    uint64_t First, uint64_t Last,
    function_ref<void(const MachineInstruction &)> Visit) {
  allOf(First, Last, [&](const MachineInstruction &I) {
    Visit(I);
    return true;
  });
}

bool InstructionIndex::fallsThrough(uint64_t First, uint64_t Last) {
  return First <= Last && allOf(First, Last, [&](const MachineInstruction &I) {
           return I.Address == Last || !I.isTransfer() ||
                  I.Kind == InstructionKind::ConditionalJump;
         });
}
