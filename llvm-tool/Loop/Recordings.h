//===- Recordings.h - Sampling the training commands ----------------------===//

#ifndef LLVM_PGO_LOOP_RECORDINGS_H
#define LLVM_PGO_LOOP_RECORDINGS_H

#include "Loop/Product.h"
#include "Loop/Transcript.h"
#include "Support/ScratchDirectory.h"

namespace llvm::pgo {

/// One recording for each training command. They are large, and so are deleted
/// at the end of the scope, or by an interrupt.
class Recordings {
public:
  /// They go into \p Directory, which is theirs alone.
  explicit Recordings(std::string Directory)
      : Directory(std::move(Directory)) {}
  ~Recordings();

  /// Samples the training of \p Trained. This is done only once.
  Expected<Transcript> record(const Product &Trained);
  const std::vector<std::string> &files() const { return Files; }

private:
  Expected<Transcript> recordAt(uint64_t Rate, const Product &Trained) const;
  uint64_t bytes() const;

  ScratchDirectory Directory;
  std::vector<std::string> Files;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_LOOP_RECORDINGS_H
