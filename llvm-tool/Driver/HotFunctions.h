//===- HotFunctions.h - Which files a profile is worth giving to ----------===//
//
// The hot functions are the fewest that hold 99.9% of a profile's counts. A
// profile does not say which file holds a function, so each file's own list of
// functions is looked up here.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_DRIVER_HOTFUNCTIONS_H
#define LLVM_PGO_DRIVER_HOTFUNCTIONS_H

#include "Driver/Notes.h"
#include "Driver/Plan.h"

namespace llvm::pgo {

class HotFunctions {
public:
  static Expected<HotFunctions> ofProfile(StringRef Path);
  /// These keep the table with a plan, in a form that is quick to read.
  static Expected<HotFunctions> read(const Plan &P);
  Error save(const Plan &P) const;

  bool isHot(StringRef Key) const { return heatOf(Key) == Hot; }

  /// Adds to \p Choice what the functions of \p File call for. A source file
  /// that is compiled several times has one choice.
  void choose(const Notes &File, FileChoice &Choice) const;

private:
  enum Heat : uint64_t { Unknown, Unreached, Reached, Hot };

  Heat heatOf(StringRef Key) const;

  bool IsSampled = false;
  /// Sorted. Each is the hash of a key, with its heat in the lowest two bits.
  std::vector<uint64_t> Entries;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_DRIVER_HOTFUNCTIONS_H
