//===- NameTable.h - The names of instrumented functions ------------------===//
//
// Raw profiles and counter files hold a module's section of names as it is:
// runs of names, each a size, a compressed size or 0, and its bytes.
// InstrProfSymtab reads them too, but it trusts the sizes, and it sorts and
// searches.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEDATA_NAMETABLE_H
#define LLVM_PGO_PROFILEDATA_NAMETABLE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Allocator.h"
#include <unordered_map>

namespace llvm::pgo {

class NameTable {
public:
  /// Adds a module's names. Returns false if they are damaged.
  bool add(StringRef Section);

  /// The name whose MD5 is \p Hash, or "".
  StringRef lookup(uint64_t Hash) const;

private:
  BumpPtrAllocator Storage;
  std::unordered_map<uint64_t, StringRef> Names;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_NAMETABLE_H
