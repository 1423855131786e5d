//===- BasicBlocks.h - Functions cut into basic blocks --------------------===//

#ifndef LLVM_PGO_BINARY_BASICBLOCKS_H
#define LLVM_PGO_BINARY_BASICBLOCKS_H

#include "Binary/Disassembler.h"
#include "Binary/SymbolTable.h"
#include "llvm/ADT/BitVector.h"

namespace llvm::pgo {

class FunctionBlocks {
public:
  /// Decodes \p Functions, which are in order of address. Blocks start at the
  /// targets of their jumps, jump tables and exception tables, and after jumps
  /// and returns.
  static std::vector<FunctionBlocks> decode(const BinaryFile &File,
                                            ArrayRef<const Symbol *> Functions);

  const Symbol &symbol() const { return *Function; }
  ArrayRef<MachineInstruction> instructions() const { return Instructions; }

  /// False if some code is entered in a way that was not found, such as by a
  /// computed goto, or is not valid. Any block may then really be several.
  bool isUnderstood() const { return Understood; }

  /// These take and give positions in instructions().
  size_t find(uint64_t Address) const;
  bool isPadding(size_t I) const { return Padding[I]; }
  size_t blockStart(size_t I) const { return Starts.find_last_in(0, I + 1); }
  bool startsBlock(size_t I) const { return Starts[I]; }

  bool contains(uint64_t Address) const {
    return Address - Function->Address < Function->Size;
  }

private:
  explicit FunctionBlocks(const Symbol &Function) : Function(&Function) {}

  /// Appends to \p Exits where it jumps to in other functions.
  void disassemble(const BinaryFile &File, const Disassembler &Decoder,
                   std::vector<uint64_t> &Exits);
  void markJumpTables(const BinaryFile &File);
  /// Returns whether an instruction starts at \p Address.
  bool markTarget(uint64_t Address);
  void finish();

  const Symbol *Function;
  std::vector<MachineInstruction> Instructions;
  BitVector Padding;
  BitVector Starts;
  bool Understood = true;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_BASICBLOCKS_H
