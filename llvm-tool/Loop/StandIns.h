//===- StandIns.h - Other files in the places that commands name ----------===//
//
// Training commands name the files of one build, and may need what only that
// build has. So to run them on other files, those take these places.
//
// A stand-in looks out of date, so that a build replaces it even if the machine
// has stopped before the original was back.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_LOOP_STANDINS_H
#define LLVM_PGO_LOOP_STANDINS_H

#include "Loop/Product.h"

namespace llvm::pgo {

/// The originals are back at the end of the scope.
class StandIns {
public:
  StandIns() = default;
  StandIns(const StandIns &) = delete;
  ~StandIns();

  /// Puts a copy of \p File at \p Place.
  Error add(StringRef File, const std::string &Place);
  /// Puts each of \p Targets in its places. Those are the user's, so a process
  /// of its own brings the originals back if this one is killed.
  Error add(ArrayRef<Artifact> Targets);

  /// If \p Place has a stand-in, this puts that there again and returns true.
  /// It is for a build that training starts, which would link the file again.
  static Expected<bool> renew(StringRef Place);
  /// If \p Path is an original that was never brought back, this does so and
  /// returns true.
  static bool recover(StringRef Path);

private:
  Error setAside(StringRef File, const std::string &Place);
  void startGuardian(ArrayRef<std::string> Guarded);

  std::vector<std::string> Places;
  /// A word on this socket dismisses the guardian.
  int ToGuardian = -1;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_STANDINS_H
