//===- BinarySize.cpp - The bytes of code and data in a binary ------------===//

#include "Analysis/BinarySize.h"
#include "Binary/BinaryFile.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace llvm::pgo;

Expected<BinarySize> BinarySize::measure(StringRef Path, bool IsOptimized) {
  auto File = BinaryFile::open(Path);
  if (!File)
    return File.takeError();
  BinarySize Size = {Path.str(), IsOptimized};
  Size.File = (*File)->object().getData().size();
  for (object::ELFSectionRef Section : (*File)->object().sections())
    if ((Section.getFlags() & ELF::SHF_ALLOC) && !Section.isBSS())
      (Section.isText() ? Size.Code : Size.Data) += Section.getSize();
  return Size;
}
