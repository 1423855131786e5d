//===- Outdating.cpp - Making a build system do a step again --------------===//

#include "Builders/InPlace/Outdating.h"
#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

std::string pgo::libtoolFileFor(StringRef Path) {
  StringRef Directory = sys::path::parent_path(Path);
  StringRef Name = sys::path::filename(Path);
  bool IsHidden = Directory.consume_back("/.libs");
  std::string File;
  if (Name.consume_back(".o"))
    File = pathIn(Directory, Name + ".lo");
  else if (IsHidden && Name.contains(".so"))
    File = pathIn(Directory, Name.substr(0, Name.find(".so")) + ".la");
  else if (IsHidden)
    File = pathIn(Directory, Name);
  return sys::fs::exists(File) ? File : "";
}

void Outdating::add(StringRef Path) {
  for (const std::string &File : {Path.str(), libtoolFileFor(Path)})
    if (std::optional<sys::TimePoint<>> Time = modificationTime(File))
      if (Times.try_emplace(File, *Time).second)
        setModificationTime(File, LongAgo);
}

Outdating::~Outdating() {
  for (const auto &[Path, Time] : Times)
    if (modificationTime(Path) == LongAgo && Time != LongAgo)
      setModificationTime(Path, Time);
}
