//===- BinarySet.h - The binaries that samples are wanted for -------------===//
//
// The bytes of all their code segments are numbered in one sequence, so that a
// binary and an address in it fit in 32 bits, whatever process they were in.
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_PGO_ADDRESSSPACE_BINARYSET_H
#define LLVM_PGO_ADDRESSSPACE_BINARYSET_H

#include "Binary/BinaryFile.h"
#include "Trace/Recording.h"

namespace llvm::pgo {

/// The number of a byte of code.
using CodeID = uint32_t;
/// Stands for every address outside the set.
constexpr CodeID OutsideCode = 0;
/// This and higher numbers are free for use as marks.
constexpr CodeID FirstReservedCodeID = UINT32_MAX - 15;

class BinarySet {
public:
  struct NumberedSegment : Segment {
    unsigned Binary;
    CodeID First;
  };

  /// How surely a mapping is of one of the binaries, the least sure first.
  enum Likeness { Unrelated, OtherBuild, SameName, SamePath, SameBuildID };

  struct Match {
    Likeness Kind = Unrelated;
    unsigned Binary = 0;
  };

  /// With \p FirstIsKernel, the first file is the image of the running kernel.
  static Expected<BinarySet> create(ArrayRef<const BinaryFile *> Files,
                                    bool FirstIsKernel = false);

  size_t size() const { return Members.size(); }
  const BinaryFile &operator[](unsigned Index) const {
    return *Members[Index].File;
  }
  bool isKernel(unsigned Index) const { return FirstIsKernel && Index == 0; }

  /// A recorded build ID decides; without one, the name does.
  Match identify(StringRef Path, ArrayRef<uint8_t> BuildID = {}) const;

  /// The code segments of a binary, whose numbers are consecutive.
  ArrayRef<NumberedSegment> segmentsOf(unsigned Binary) const;

  /// These take any number that is in use but OutsideCode.
  unsigned binaryOf(CodeID Code) const { return segmentOf(Code).Binary; }
  uint64_t addressOf(CodeID Code) const {
    const NumberedSegment &S = segmentOf(Code);
    return S.Address + (Code - S.First);
  }

private:
  struct Member {
    const BinaryFile *File;
    /// With symbolic links resolved, as the kernel records it.
    std::string RealPath;
  };

  const NumberedSegment &segmentOf(CodeID Code) const {
    return partition_point(Segments, [&](const NumberedSegment &S) {
      return S.First <= Code;
    })[-1];
  }
  Likeness compare(unsigned Index, StringRef Path,
                   ArrayRef<uint8_t> BuildID) const;

  std::vector<Member> Members;
  std::vector<NumberedSegment> Segments;
  bool FirstIsKernel = false;
};

} // namespace llvm::pgo

#endif // LLVM_PGO_ADDRESSSPACE_BINARYSET_H
