//===- Stamp.cpp - Remembering that a step is up to date ------------------===//

#include "Support/Stamp.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string digest(StringRef Bytes) {
  return utohexstr(xxh3_64bits(Bytes));
}

std::string pgo::hashFile(StringRef File) {
  auto Buffer = MemoryBuffer::getFile(File, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  return Buffer ? digest((*Buffer)->getBuffer()) : "";
}

Stamp &Stamp::add(StringRef Text) {
  Inputs.append(Text).push_back('\0');
  return *this;
}

Stamp &Stamp::addAll(ArrayRef<std::string> Words) {
  for (const std::string &Word : Words)
    add(Word);
  return add(utostr(Words.size()));
}

Stamp &Stamp::addContents(StringRef File) { return add(hashFile(File)); }

Stamp &Stamp::addStatus(StringRef File) {
  sys::fs::file_status Status;
  add(File);
  if (sys::fs::status(File, Status))
    return *this;
  return add(utostr(Status.getSize()))
      .add(itostr(Status.getLastModificationTime().time_since_epoch().count()));
}

bool Stamp::isCurrent() const {
  auto Saved = MemoryBuffer::getFile(Path);
  return Saved && (*Saved)->getBuffer() == digest(Inputs);
}

Error Stamp::save() const { return writeFileIfChanged(Path, digest(Inputs)); }

void Stamp::invalidate() const { (void)sys::fs::remove(Path); }
