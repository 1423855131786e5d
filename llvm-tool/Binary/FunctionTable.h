//===- FunctionTable.h - Functions as a sample profile sees them ----------===//
//
// A profile knows a function only by name. So all code of one name is one
// function here: the hot and cold parts, the pieces of a coroutine, and static
// functions of different files. The symbol table leads to the other parts, so
// that only their compile units are read.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_BINARY_FUNCTIONTABLE_H
#define LLVM_PGO_BINARY_FUNCTIONTABLE_H

#include "Binary/DebugInfo.h"
#include "Binary/SymbolTable.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace llvm::pgo {

struct ProfiledFunction {
  StringRef Name;
  SmallVector<AddressRange, 1> Parts;
  /// Whether DWARF lacks some part.
  bool FromSymbols = false;
};

class FunctionTable {
public:
  /// With \p TrustSymbols, they add the functions and names that DWARF lacks.
  FunctionTable(DebugInfo &Debug, const SymbolTable &Symbols, bool TrustSymbols)
      : Debug(Debug), Symbols(Symbols), TrustSymbols(TrustSymbols) {}

  struct Part {
    AddressRange Range;
    const ProfiledFunction *Function;
  };

  /// The part that holds \p Address, or null.
  const Part *findPart(uint64_t Address);
  const ProfiledFunction *find(uint64_t Address) {
    const Part *Found = findPart(Address);
    return Found ? Found->Function : nullptr;
  }

  /// Reads all debug information.
  std::vector<const ProfiledFunction *> all();

  /// Whether calls enter the function at the start of \p P.
  bool isEntry(const Part &P) const;

  /// The names that trusted symbols give it and DWARF does not.
  SmallVector<StringRef, 1> otherNames(const ProfiledFunction &F) const;

private:
  const Part *findKnown(uint64_t Address) const;
  /// Adds the code at \p Address if it has \p Name, or with any name if that is
  /// empty. Returns the name that it has.
  StringRef addCodeAt(uint64_t Address, StringRef Name);
  void addPart(StringRef Name, AddressRange Range, bool FromSymbols);
  void addNamesakes(StringRef Name);

  DebugInfo &Debug;
  const SymbolTable &Symbols;
  bool TrustSymbols;
  DenseMap<StringRef, std::unique_ptr<ProfiledFunction>> Functions;
  std::map<uint64_t, Part> Parts;
  /// A hash of each function symbol's name up to its first dot, and its index.
  std::vector<std::pair<uint32_t, uint32_t>> Stems;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_BINARY_FUNCTIONTABLE_H
