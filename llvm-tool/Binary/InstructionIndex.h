//===- InstructionIndex.h - Instructions by address -----------------------===//
//
// Instruction boundaries are known only by decoding from a symbol. The code
// between two symbols is therefore decoded as one stretch, when first asked
// for: a large binary with few sampled functions costs little.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BINARY_INSTRUCTIONINDEX_H
#define LLVM_PGO_BINARY_INSTRUCTIONINDEX_H

#include "Binary/Disassembler.h"
#include "Binary/SymbolTable.h"

namespace llvm::pgo {

/// Linker-made stubs (.plt and the like) count as holding no instructions: they
/// have no source, and a profile treats them as part of the callee's file.
class InstructionIndex {
public:
  InstructionIndex(const BinaryFile &File, const SymbolTable &Symbols);

  /// The valid instructions between the two symbols around \p Address.
  ArrayRef<MachineInstruction> stretchAt(uint64_t Address);

  /// The instruction that starts at \p Address, or null.
  const MachineInstruction *at(uint64_t Address);
  /// The call that returns to \p Address, or null.
  const MachineInstruction *callBefore(uint64_t Address);

  /// Visits the instructions that start in [First, Last].
  void forEach(uint64_t First, uint64_t Last,
               function_ref<void(const MachineInstruction &)> Visit);

  /// Whether execution can go from \p First to \p Last, both instructions,
  /// without taking a branch.
  bool fallsThrough(uint64_t First, uint64_t Last);

  const Disassembler &disassembler() const { return Decoder; }

private:
  struct Stretch {
    uint64_t Begin, End;
    /// Null until decoded.
    std::unique_ptr<std::vector<MachineInstruction>> Instructions;
  };

  /// The first stretch that ends after \p Address.
  std::vector<Stretch>::iterator seek(uint64_t Address);
  ArrayRef<MachineInstruction> decode(Stretch &S);
  /// Like forEach, until \p Test fails.
  bool allOf(uint64_t First, uint64_t Last,
             function_ref<bool(const MachineInstruction &)> Test);

  Disassembler Decoder;
  std::vector<Stretch> Stretches;
  std::vector<MachineInstruction> Scratch;
  size_t Recent = 0;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_INSTRUCTIONINDEX_H
