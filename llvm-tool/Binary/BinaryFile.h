//===- BinaryFile.h - A linked ELF file -----------------------------------===//

#ifndef LLVM_PGO_BINARY_BINARYFILE_H
#define LLVM_PGO_BINARY_BINARYFILE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include <optional>

namespace llvm::object {
class ObjectFile;
} // namespace llvm::object

namespace llvm::pgo {

/// A PT_LOAD program header.
struct Segment {
  uint64_t Address;
  uint64_t FileOffset;
  uint64_t FileSize;
  bool Executable;
};

struct CodeSection {
  StringRef Name;
  uint64_t Address;
  ArrayRef<uint8_t> Bytes;

  uint64_t end() const { return Address + Bytes.size(); }
};

/// An x86-64 or AArch64 executable or shared library, with its separate debug
/// file if it has one. Addresses in this directory are all link-time ones.
class BinaryFile {
public:
  /// Without \p DebugPath, a file that lacks DWARF gets the debug file that its
  /// .gnu_debuglink or its build ID leads to.
  static Expected<std::unique_ptr<BinaryFile>> open(StringRef Path,
                                                    StringRef DebugPath = "");
  ~BinaryFile();

  StringRef path() const { return Path; }
  /// Empty if the file has none.
  ArrayRef<uint8_t> buildID() const { return BuildID; }
  bool isPositionIndependent() const { return PositionIndependent; }

  /// At least one is executable.
  ArrayRef<Segment> segments() const { return Segments; }
  const Segment &firstCodeSegment() const;

  /// In order of address.
  ArrayRef<CodeSection> codeSections() const { return CodeSections; }
  const CodeSection *findCodeSection(uint64_t Address) const;

  /// The contents of a section of this file or else of its debug file.
  std::optional<StringRef> findSection(StringRef Name) const;

  /// Both are ELF64LEObjectFiles, and the same one without a debug file.
  const object::ObjectFile &object() const { return *Main.Object; }
  const object::ObjectFile &debugObject() const {
    return Debug.Object ? *Debug.Object : *Main.Object;
  }

private:
  struct MappedObject {
    std::unique_ptr<MemoryBuffer> Buffer;
    std::unique_ptr<object::ObjectFile> Object;

    Error open(StringRef Path);
  };

  explicit BinaryFile(StringRef Path);
  Error readHeaders();
  Error openDebugFile(StringRef DebugPath);
  void searchDebugFile();

  std::string Path;
  MappedObject Main, Debug;
  ArrayRef<uint8_t> BuildID;
  bool PositionIndependent = false;
  std::vector<Segment> Segments;
  std::vector<CodeSection> CodeSections;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_BINARYFILE_H
