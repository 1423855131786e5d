//===- DebugInfo.h - Functions and source lines by address ----------------===//
//
// A compile unit is read when an address in it is first asked for, and so are
// its line table and each function's tree of inlined calls. Locations share
// their scopes, so that one costs no allocation and compares in a few words.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BINARY_DEBUGINFO_H
#define LLVM_PGO_BINARY_DEBUGINFO_H

#include "Binary/BinaryFile.h"
#include "llvm/ADT/AddressRanges.h"

namespace llvm {
class DWARFContext;
} // namespace llvm

namespace llvm::pgo {

/// The body of a function: the outermost one, or one inlined copy.
struct SourceScope {
  /// What it is inlined into, or null.
  const SourceScope *Caller;
  /// The linkage name if there is one.
  StringRef Name;
  uint32_t DeclLine;
  /// Where Caller calls it.
  uint32_t CallLine, CallDiscriminator;

  /// How sample profiles number \p Line, a line of this scope.
  uint32_t offsetOf(uint32_t Line) const { return (Line - DeclLine) & 0xffff; }
};

struct SourceLocation {
  /// The innermost scope; null where there is no debug information.
  const SourceScope *Scope = nullptr;
  uint32_t Line = 0, Discriminator = 0;

  explicit operator bool() const { return Scope; }
  bool operator!=(const SourceLocation &Other) const {
    return Scope != Other.Scope || Line != Other.Line ||
           Discriminator != Other.Discriminator;
  }
  /// The call that Scope was inlined at, if it was.
  SourceLocation caller() const {
    return {Scope->Caller, Scope->CallLine, Scope->CallDiscriminator};
  }
};

/// A DW_TAG_subprogram with code.
struct SourceFunction {
  StringRef Name;
  SmallVector<AddressRange, 1> Ranges;
};

/// DWARF 4 or 5, whole or split into .dwo files or a .dwp file.
class DebugInfo {
public:
  /// \p PackagePath defaults to the binary's path plus ".dwp".
  explicit DebugInfo(const BinaryFile &File, StringRef PackagePath = "");
  ~DebugInfo();

  /// Whether no compile unit describes any code.
  bool empty() const;

  const SourceFunction *findFunction(uint64_t Address);
  /// Reads every compile unit.
  std::vector<const SourceFunction *> allFunctions();

  /// The innermost scope, or null. This needs no line table.
  const SourceScope *findScope(uint64_t Address);
  SourceLocation locate(uint64_t Address);

  /// Warns of the .dwo files that were needed and not found, and of damage.
  void reportProblems() const;

  /// For rarer questions, such as the names of files.
  DWARFContext &context();

private:
  class Reader;
  std::unique_ptr<Reader> Impl;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_DEBUGINFO_H
