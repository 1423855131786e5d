//===- BinarySet.cpp - The binaries that samples are wanted for -----------===//

#include "AddressSpace/BinarySet.h"
#include "Support/Diagnostics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<BinarySet> BinarySet::create(ArrayRef<const BinaryFile *> Files,
                                      bool FirstIsKernel) {
  BinarySet Set;
  Set.FirstIsKernel = FirstIsKernel;
  uint64_t Next = OutsideCode + 1;
  for (const BinaryFile *File : Files) {
    for (const Segment &S : File->segments()) {
      if (!S.Executable)
        continue;
      Set.Segments.push_back({S, unsigned(Set.size()), CodeID(Next)});
      Next += S.FileSize;
      if (Next > FirstReservedCodeID)
        return makeFileError(File->path(),
                             "the binaries hold more than 4 GB of code",
                             "convert them apart, and merge the profiles");
    }
    SmallString<128> RealPath;
    if (sys::fs::real_path(File->path(), RealPath))
      RealPath = File->path();
    Set.Members.push_back({File, RealPath.str().str()});
  }
  return Set;
}

/// perf keeps at most 20 bytes, and older releases pad with zeros to that many.
static bool isSameBuild(ArrayRef<uint8_t> Recorded, ArrayRef<uint8_t> Actual) {
  Actual = Actual.take_front(std::max<size_t>(Recorded.size(), 20));
  return !Actual.empty() && Recorded.take_front(Actual.size()) == Actual &&
         all_of(Recorded.drop_front(Actual.size()), std::logical_not());
}

BinarySet::Likeness BinarySet::compare(unsigned Index, StringRef Path,
                                       ArrayRef<uint8_t> BuildID) const {
  const Member &M = Members[Index];
  StringRef Name = sys::path::filename(Path);
  bool HasName = isKernel(Index)
                     ? Path.starts_with("[kernel.kallsyms]")
                     : Name == sys::path::filename(M.RealPath) ||
                           Name == sys::path::filename(M.File->path());
  if (any_of(BuildID, identity())) {
    if (isSameBuild(BuildID, M.File->buildID()))
      return SameBuildID;
    return HasName ? OtherBuild : Unrelated;
  }
  if (Path == M.RealPath)
    return SamePath;
  return HasName ? SameName : Unrelated;
}

BinarySet::Match BinarySet::identify(StringRef Path,
                                     ArrayRef<uint8_t> BuildID) const {
  Path.consume_back(" (deleted)");
  Match Best;
  for (unsigned Index = 0; Index < size(); ++Index)
    if (Likeness Kind = compare(Index, Path, BuildID); Kind > Best.Kind)
      Best = {Kind, Index};
  return Best;
}

ArrayRef<BinarySet::NumberedSegment>
BinarySet::segmentsOf(unsigned Binary) const {
  return ArrayRef(Segments)
      .drop_while([&](const NumberedSegment &S) { return S.Binary < Binary; })
      .take_while([&](const NumberedSegment &S) { return S.Binary == Binary; });
}
