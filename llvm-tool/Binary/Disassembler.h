//===- Disassembler.h - Decodes single instructions -----------------------===//

#ifndef LLVM_PGO_BINARY_DISASSEMBLER_H
#define LLVM_PGO_BINARY_DISASSEMBLER_H

#include "Binary/BinaryFile.h"
#include "llvm/TargetParser/Triple.h"

namespace llvm::pgo {

enum class InstructionKind : uint8_t {
  Invalid,
  Plain,
  Call,
  Return,
  Jump,
  IndirectJump,
  ConditionalJump,
};

struct MachineInstruction {
  uint64_t Address;
  /// The distance to the target, if IsDirect.
  int32_t Displacement;
  /// At least 1, even if the bytes are invalid.
  uint8_t Size;
  InstructionKind Kind;
  /// A call or jump whose target is in the instruction.
  bool IsDirect;

  uint64_t end() const { return Address + Size; }
  uint64_t target() const { return Address + Displacement; }
  bool isCall() const { return Kind == InstructionKind::Call; }
  bool isReturn() const { return Kind == InstructionKind::Return; }
  /// Whether it can be the source of a branch record.
  bool isTransfer() const { return Kind > InstructionKind::Plain; }
};
static_assert(sizeof(MachineInstruction) == 16);

/// Lets LLVM read code for \p Arch, which is AArch64 or else x86-64.
void registerTarget(Triple::ArchType Arch);

class Disassembler {
public:
  explicit Disassembler(const BinaryFile &File);
  ~Disassembler();

  /// Invalid if \p Address is in no code section.
  MachineInstruction decode(uint64_t Address) const;
  /// Prints a tab, the mnemonic and the operands.
  void print(uint64_t Address, raw_ostream &OS) const;

private:
  struct Target;

  const BinaryFile &File;
  std::unique_ptr<Target> MC;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_DISASSEMBLER_H
