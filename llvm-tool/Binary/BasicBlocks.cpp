//===- BasicBlocks.cpp - Functions cut into basic blocks ------------------===//

#include "Binary/BasicBlocks.h"
#include "Binary/LandingPads.h"
#include "Binary/LoadedBytes.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Parallel.h"
#include <deque>

using namespace llvm;
using namespace llvm::pgo;
using namespace llvm::support::endian;

static bool isX86(const BinaryFile &File) {
  return File.object().getArch() == Triple::x86_64;
}

static bool isNop(StringRef Bytes, bool IsX86) {
  if (!IsX86)
    return Bytes == "\x1f\x20\x03\xd5";
  Bytes = Bytes.ltrim("\x66\x2e");
  return Bytes == "\x90" || Bytes.starts_with("\x0f\x1f");
}

size_t FunctionBlocks::find(uint64_t Address) const {
  return partition_point(
             Instructions,
             [&](const MachineInstruction &I) { return I.end() <= Address; }) -
         Instructions.begin();
}

bool FunctionBlocks::markTarget(uint64_t Address) {
  if (!contains(Address))
    return false;
  size_t I = find(Address);
  if (I == Instructions.size() || Instructions[I].Address != Address)
    return false;
  Starts.set(I);
  return true;
}

void FunctionBlocks::disassemble(const BinaryFile &File,
                                 const Disassembler &Decoder,
                                 std::vector<uint64_t> &Exits) {
  StringRef Bytes =
      loadedBytes(File, Function->Address).take_front(Function->Size);
  bool IsX86 = isX86(File);
  for (uint64_t Offset = 0; Offset < Bytes.size();) {
    const MachineInstruction &I =
        Instructions.emplace_back(Decoder.decode(Function->Address + Offset));
    Understood &= I.Kind != InstructionKind::Invalid;
    Padding.push_back(isNop(Bytes.substr(Offset, I.Size), IsX86));
    Offset += I.Size;
  }
  Starts.resize(Instructions.size());
  markTarget(Function->Address);
  for (const MachineInstruction &I : Instructions) {
    if (!I.IsDirect || I.isCall())
      continue;
    if (contains(I.target()))
      Understood &= markTarget(I.target());
    else
      Exits.push_back(I.target());
  }
  if (IsX86 && any_of(Instructions, [](const MachineInstruction &I) {
        return I.Kind == InstructionKind::IndirectJump;
      }))
    markJumpTables(File);
}

/// A table is read for as long as its entries lead to instructions. One too
/// many only splits a block, which keeps each probe's count right.
void FunctionBlocks::markJumpTables(const BinaryFile &File) {
  for (const MachineInstruction &I : Instructions) {
    StringRef Bytes = loadedBytes(File, I.Address).take_front(I.Size);
    if (Bytes.size() < 7)
      continue;
    const uint8_t *Tail = Bytes.bytes_end() - 7;
    int64_t Operand = int32_t(read32le(Tail + 3));
    if (Tail[1] == 0x8d && (Tail[2] & 0xc7) == 0x05) {
      // lea table(%rip): the entries are 32-bit distances from the table.
      uint64_t Table = I.end() + Operand;
      for (StringRef Rest = loadedBytes(File, Table);
           Rest.size() >= 4 &&
           markTarget(Table + int32_t(read32le(Rest.data())));)
        Rest = Rest.drop_front(4);
    } else if (Tail[0] == 0xff && Tail[1] == 0x24 && (Tail[2] & 0xc7) == 0xc5) {
      // jmp *table(,%index,8): they are addresses.
      for (StringRef Rest = loadedBytes(File, Operand);
           Rest.size() >= 8 && markTarget(read64le(Rest.data()));)
        Rest = Rest.drop_front(8);
    }
  }
}

void FunctionBlocks::finish() {
  bool Reached = true;
  bool AfterBranch = false;
  for (auto [Index, I] : enumerate(Instructions)) {
    Reached |= Starts[Index];
    Understood &= Reached || Padding[Index];
    if (AfterBranch)
      Starts.set(Index);
    AfterBranch = I.isTransfer() && !I.isCall();
    Reached &= !AfterBranch || I.Kind == InstructionKind::ConditionalJump;
  }
}

std::vector<FunctionBlocks>
FunctionBlocks::decode(const BinaryFile &File,
                       ArrayRef<const Symbol *> Functions) {
  std::vector<FunctionBlocks> Result;
  for (const Symbol *Function : Functions)
    Result.push_back(FunctionBlocks(*Function));

  // A disassembler serves one thread, and creating one is not thread-safe.
  std::deque<Disassembler> Decoders;
  size_t NumThreads =
      std::min(parallel::getThreadCount(), Result.size() / 256 + 1);
  while (Decoders.size() < NumThreads)
    Decoders.emplace_back(File);
  std::vector<std::vector<uint64_t>> Exits(NumThreads);
  parallelFor(0, NumThreads, [&](size_t Thread) {
    for (size_t I = Thread; I < Result.size(); I += NumThreads)
      Result[I].disassemble(File, Decoders[Thread], Exits[Thread]);
  });

  std::vector<uint64_t> Entries = findLandingPads(File);
  // The parts of a split function jump into each other.
  for (ArrayRef<uint64_t> Some : Exits)
    append_range(Entries, Some);
  for (uint64_t Address : Entries) {
    auto After = partition_point(Result, [&](const FunctionBlocks &F) {
      return F.symbol().Address <= Address;
    });
    if (After != Result.begin())
      std::prev(After)->markTarget(Address);
  }
  for (FunctionBlocks &Function : Result)
    Function.finish();
  return Result;
}
