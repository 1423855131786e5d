//===- StandIns.cpp - Other files in the training build's places ----------===//

#include "Loop/StandIns.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace llvm::pgo;

Error StandIns::add(StringRef File, const std::string &Place) {
  Originals.emplace_back(Place);
  if (Error E = copyProgram(File, Place))
    return E;
  // Should we be killed, the training build takes so old a file for stale.
  int FD;
  if (!sys::fs::openFileForRead(Place, FD)) {
    std::ignore =
        sys::fs::setLastAccessAndModificationTime(FD, sys::toTimePoint(1));
    std::ignore = sys::Process::SafelyCloseFileDescriptor(FD);
  }
  return Error::success();
}

Error StandIns::add(ArrayRef<Artifact> Targets) {
  for (const Artifact &Target : Targets)
    for (const std::string &Place : Target.Places)
      if (Error E = add(Target.File, Place))
        return E;
  return Error::success();
}
