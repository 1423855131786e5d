//===- Resources.cpp - The tool's own files -------------------------------===//

#include "Support/Resources.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

std::string pgo::toolPath() {
  return sys::fs::getMainExecutable("llvm-pgo", nullptr);
}

std::string pgo::resourcePath(StringRef Name) {
  SmallString<128> Path(
      sys::path::parent_path(sys::path::parent_path(toolPath())));
  sys::path::append(Path, "lib", "llvm-pgo", Name);
  sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return std::string(Path);
}
