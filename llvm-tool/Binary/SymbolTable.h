//===- SymbolTable.h - The ELF symbols of a binary ------------------------===//

#ifndef LLVM_PGO_BINARY_SYMBOLTABLE_H
#define LLVM_PGO_BINARY_SYMBOLTABLE_H

#include "Binary/BinaryFile.h"

namespace llvm::pgo {

struct Symbol {
  uint64_t Address;
  uint64_t Size;
  /// Measuring every name would read the whole string table.
  const char *RawName;
  bool IsFunction;
  bool IsLocal;

  StringRef name() const { return RawName; }
};

/// Without the suffix of a clone that the pass cpu-clones has made. Such a
/// clone is a part of its function, which jumps to it.
inline StringRef withoutCloneSuffix(StringRef Name) {
  return Name.split(".x86_64_v").first;
}

/// The symbols in .symtab, in that of the debug file, or else in .dynsym.
class SymbolTable {
public:
  static Expected<SymbolTable> read(const BinaryFile &File);

  /// The functions and labels in code sections, by address and then by name.
  ArrayRef<Symbol> code() const { return Code; }
  /// Those of code() in [Begin, End).
  ArrayRef<Symbol> codeIn(uint64_t Begin, uint64_t End) const;

  /// The function that holds \p Address, or null. Of aliases it is the first
  /// global one. A function of size 0 reaches up to the next.
  const Symbol *findFunction(uint64_t Address) const;
  /// The variable or table that holds \p Address, or null.
  const Symbol *findData(uint64_t Address) const;
  /// Any defined symbol, by a linear search.
  const Symbol *findByName(StringRef Name) const;

private:
  explicit SymbolTable(const BinaryFile &File) : File(&File) {}

  const BinaryFile *File;
  std::vector<Symbol> Code, Data;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_SYMBOLTABLE_H
