//===- CounterSums.h - The running total of instrumented profiles ---------===//
//
// InstrProfWriter can sum records too, but its result depends on their order:
// it cuts value lists short at each step, and lets the first of two records
// that disagree win. It also hashes a name and allocates for each record. Here
// addition is commutative and associative, and a function is found by the hash
// of its name that raw profiles already hold.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_PROFILEDATA_COUNTERSUMS_H
#define LLVM_PGO_PROFILEDATA_COUNTERSUMS_H

#include "ProfileData/Merge.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ProfileData/InstrProf.h"
#include "llvm/Support/Allocator.h"
#include <deque>

namespace llvm::pgo {

/// Records can be summed if their keys are equal.
struct FunctionKey {
  /// The MD5 of the name.
  uint64_t NameRef = 0;
  /// The compiler's hash of the control flow.
  uint64_t Hash = 0;
  uint32_t NumCounters = 0;
  uint32_t NumBitmapBytes = 0;
  std::array<uint32_t, IPVK_Last + 1> NumSites = {};
  /// The first counter says only that the function is hot or warm.
  bool IsPseudo = false;

  auto fields() const {
    return std::tie(NameRef, Hash, NumCounters, NumBitmapBytes, NumSites,
                    IsPseudo);
  }
};

class FunctionSum {
public:
  FunctionSum(const FunctionKey &Key, StringRef Name, StringRef Origin);

  void addCounts(ArrayRef<uint64_t> Other, uint64_t Weight);
  void addBitmap(ArrayRef<uint8_t> Other);
  /// Adds \p Values, which it reorders, to a value-profiling site.
  void addValues(uint32_t Kind, uint32_t Site,
                 MutableArrayRef<InstrProfValueData> Values, uint64_t Weight);
  /// Adds a function of the same shape.
  void add(FunctionSum &Other);

  /// Replaces the hashes of the names of call targets.
  void renameTargets(const DenseMap<uint64_t, uint64_t> &Renames);

  uint64_t total() const;

  /// Moves the counts out. Sets \p Overflowed if any had to be capped.
  NamedInstrProfRecord takeRecord(bool &Overflowed);

  const FunctionKey Key;
  const StringRef Name;
  /// Of the files that it is in, the one that sorts first; for diagnostics.
  StringRef Origin;

private:
  friend class CounterSums;

  /// The next function with the same name.
  FunctionSum *Next = nullptr;
  /// The function whose record last came after this one's.
  FunctionSum *Follower = nullptr;
  std::vector<uint64_t> Counts;
  std::vector<uint8_t> Bitmap;
  /// The sites of all kinds in turn, or empty while none has a value. Each is
  /// sorted by value. Call targets without a name all have the value 0; they
  /// are kept apart, the most frequent first.
  std::vector<std::vector<InstrProfValueData>> Sites;
};

class CounterSums {
public:
  FunctionSum *find(const FunctionKey &Key) const;
  FunctionSum &findOrInsert(const FunctionKey &Key, StringRef Name,
                            StringRef Origin);

  void add(const NamedInstrProfRecord &Record, const WeightedFile &From);
  void add(CounterSums &&Other);

  /// The functions, in the order of their names, and then of their keys.
  std::vector<FunctionSum *> sorted();

private:
  BumpPtrAllocator Names;
  std::deque<FunctionSum> Functions;
  DenseMap<uint64_t, FunctionSum *> ByName;
  /// What the last record was added to.
  FunctionSum *Last = nullptr;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_PROFILEDATA_COUNTERSUMS_H
