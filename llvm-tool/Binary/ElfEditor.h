//===- ElfEditor.h - Small changes to a linked file -----------------------===//

#ifndef LLVM_PGO_BINARY_ELFEDITOR_H
#define LLVM_PGO_BINARY_ELFEDITOR_H

#include "Binary/BinaryFile.h"
#include "llvm/BinaryFormat/ELF.h"

namespace llvm::pgo {

/// A copy of a file in memory. Whatever an edit does not concern keeps its
/// bytes and its address.
class ElfEditor {
public:
  explicit ElfEditor(const BinaryFile &File);

  /// Gives other contents to a section that is not loaded.
  Error replaceSection(StringRef Name, StringRef Contents);

  /// Inflates the compressed sections, which are those of debug information.
  Error decompressSections();

  void setEntryPoint(uint64_t Address) { Header.e_entry = Address; }

  const ELF::Elf64_Phdr *findSegment(uint32_t Type) const;

  /// Whether addSegment can make room.
  bool canAddSegment() const { return findVictim().has_value(); }
  /// Appends \p Header to the program headers, which stay at the start of the
  /// file. The last loadable segment must be read-only, as BOLT's is.
  Error addSegment(const ELF::Elf64_Phdr &Header);

  /// Replaces \p Path atomically, with the permissions of the original.
  Error write(StringRef Path);

private:
  struct Extent {
    uint64_t Offset, Size;
  };

  void setContents(ELF::Elf64_Shdr &Section, StringRef Contents);
  uint64_t endOfHeaders() const;
  bool isMovable(const ELF::Elf64_Shdr &Section) const;
  std::optional<Extent> findVictim() const;
  void move(Extent From, uint64_t Offset, uint64_t Address);
  void insertBytes(uint64_t Offset, uint64_t Size);

  std::string Original;
  std::string Bytes;
  ELF::Elf64_Ehdr Header;
  std::vector<ELF::Elf64_Phdr> Segments;
  std::vector<ELF::Elf64_Shdr> Sections;
  std::vector<StringRef> SectionNames;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_ELFEDITOR_H
