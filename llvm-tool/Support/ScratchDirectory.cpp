//===- ScratchDirectory.cpp - A directory that lasts for one step ---------===//

#include "Support/ScratchDirectory.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/SmallString.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<ScratchDirectory> ScratchDirectory::createTemporary() {
  SmallString<128> Path;
  if (std::error_code EC = sys::fs::createUniqueDirectory("llvm-pgo", Path))
    return makeError("cannot create a temporary directory: " + EC.message(),
                     "check TMPDIR");
  return ScratchDirectory(std::string(Path));
}
