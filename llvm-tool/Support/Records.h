//===- Records.h - Scratch files of keys and values -----------------------===//
//
// A file is a series of records, each a key and its values, with ASCII 31
// between fields and ASCII 30 after a record. No path or argument needs
// escaping, even after CMake has evaluated generator expressions in it.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_SUPPORT_RECORDS_H
#define LLVM_PGO_SUPPORT_RECORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace llvm::pgo {

struct Record {
  StringRef Key;
  ArrayRef<StringRef> Values;

  /// The value at \p Index, or "" if there are fewer.
  StringRef operator[](size_t Index) const {
    return Index < Values.size() ? Values[Index] : "";
  }
  std::vector<std::string> from(size_t Index) const {
    return {Values.begin() + std::min(Index, Values.size()), Values.end()};
  }
};

Error readRecords(const Twine &Path, function_ref<void(const Record &)> Take);

class RecordWriter {
public:
  /// Starts a record.
  RecordWriter &add(StringRef Key);
  RecordWriter &operator<<(StringRef Value);
  RecordWriter &operator<<(const std::vector<std::string> &Values);

  /// Keeps the file as it is if it holds these records already.
  Error save(const Twine &Path) const;

private:
  std::string Text;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_SUPPORT_RECORDS_H
