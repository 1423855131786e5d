//===- StandIns.h - Other files in the training build's places ------------===//
//
// Training commands name the training build's files, and may need what only
// that build has. So to run them on other files, those take these places.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_LOOP_STANDINS_H
#define LLVM_PGO_LOOP_STANDINS_H

#include "Loop/Product.h"
#include "Support/Files.h"
#include <list>

namespace llvm::pgo {

/// The originals are back at the end of the scope.
class StandIns {
public:
  /// Puts a copy of \p File at \p Place.
  Error add(StringRef File, const std::string &Place);
  /// Puts each of \p Targets in its places.
  Error add(ArrayRef<Artifact> Targets);

private:
  std::list<SetAside> Originals;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_STANDINS_H
