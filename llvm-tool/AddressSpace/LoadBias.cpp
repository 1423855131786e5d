//===- LoadBias.cpp - Where a binary was loaded ---------------------------===//

#include "AddressSpace/LoadBias.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;
using namespace llvm::pgo;

std::optional<LoadBias> LoadBias::fromMapping(ArrayRef<Segment> Segments,
                                              uint64_t Address, uint64_t Size,
                                              uint64_t FileOffset,
                                              bool Executable) {
  // Segments may share a page of the file, so a mapping can overlap several. A
  // loader starts each mapping at its segment's first page, of a size that is
  // not recorded. Of segments that start so, the nearest in extent is meant.
  // None does in a mapping that mprotect or mremap has split.
  uint64_t End = SaturatingAdd(FileOffset, Size);
  const Segment *Best = nullptr;
  std::pair<bool, uint64_t> BestMisfit;
  for (const Segment &S : Segments) {
    uint64_t SegmentEnd = S.FileOffset + S.FileSize;
    if (S.Executable != Executable || S.FileOffset >= End ||
        SegmentEnd <= FileOffset)
      continue;
    bool StartsHere = false;
    for (uint64_t PageSize : {4 << 10, 16 << 10, 64 << 10})
      StartsHere |= alignDown(S.FileOffset, PageSize) == FileOffset &&
                    (Address | Size) % PageSize == 0;
    std::pair Misfit(!StartsHere,
                     SaturatingAdd(AbsoluteDifference(S.FileOffset, FileOffset),
                                   AbsoluteDifference(SegmentEnd, End)));
    if (!Best || Misfit < BestMisfit) {
      Best = &S;
      BestMisfit = Misfit;
    }
  }
  if (!Best)
    return std::nullopt;
  return fromAnchor(Address - FileOffset + Best->FileOffset, Best->Address);
}
