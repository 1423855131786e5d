//===- ObjectEditor.h - Adding to a relocatable object --------------------===//
//
// Sections and symbols can be changed in place or added at the end, but keep
// their numbers. So whatever is not understood here, such as address
// significance tables and debug information, stays right. "ld -r" promises no
// such thing, and needs a linker for the target.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_OBJECTEDITOR_H
#define LLVM_PGO_DRIVER_OBJECTEDITOR_H

#include "llvm/Object/ELFTypes.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"

namespace llvm::pgo {

class ObjectEditor {
public:
  using ELFT = object::ELF64LE;
  using Word = ELFT::Word;
  using Relocation = ELFT::Rela;

  struct Section {
    StringRef Name;
    ELFT::Shdr Header;
    MutableArrayRef<char> Bytes;

    template <typename T> MutableArrayRef<T> entries() const {
      return {reinterpret_cast<T *>(Bytes.data()), Bytes.size() / sizeof(T)};
    }
  };

  struct Symbol {
    StringRef Name;
    ELFT::Sym Entry;
    /// The section that defines it, or 0. If set, it overrides the entry's.
    uint32_t Section;
  };

  /// The indexes in the symbols, groups and relocations are checked.
  static Expected<std::unique_ptr<ObjectEditor>> open(StringRef Path);

  StringRef bytes() const { return Buffer->MemoryBuffer::getBuffer(); }
  uint16_t machine() const { return Header.e_machine; }
  uint32_t symbolTable() const { return SymbolTable; }
  bool hasSection(StringRef Name) const;

  /// These return the new index. The bytes and the names must outlive write.
  uint32_t addSection(const Section &New);
  /// \p New must not be local.
  uint32_t addSymbol(const Symbol &New);
  StringRef save(const Twine &Name) { return Saver.save(Name); }

  /// Call this once, as the last step.
  Error write(StringRef Path);

  std::vector<Section> Sections;
  std::vector<Symbol> Symbols;

private:
  Error parse();
  bool hasValidIndexes() const;

  std::unique_ptr<WritableMemoryBuffer> Buffer;
  ELFT::Ehdr Header;
  uint32_t SymbolTable = 0, SectionNames = 0, ExtendedIndexes = 0;
  BumpPtrAllocator Allocator;
  StringSaver Saver{Allocator};
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_OBJECTEDITOR_H
