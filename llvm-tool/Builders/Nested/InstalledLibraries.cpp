//===- InstalledLibraries.cpp - What is installed without a profile -------===//

#include "Builders/Nested/InstalledLibraries.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

/// Adds all that is quoted in the file(INSTALL) commands of \p Script, and of
/// those that it includes. A project cannot ask CMake what it installs.
static void addInstalled(const Twine &Script, StringSet<> &Files) {
  auto File = MemoryBuffer::getFile(Script);
  if (!File)
    return;
  bool IsInCommand = false;
  for (StringRef Line : split((*File)->getBuffer(), '\n')) {
    Line = Line.trim();
    if (Line.consume_front("include(\"") && Line.consume_back("\")") &&
        Line.ends_with("/cmake_install.cmake"))
      addInstalled(Line, Files);
    IsInCommand |= Line.starts_with("file(INSTALL ");
    if (IsInCommand)
      Files.insert_range(split(Line, '"'));
    IsInCommand &= !Line.ends_with(")");
  }
}

void pgo::warnOfPlainLibraries(StringRef BinaryDir, StringRef Config) {
  StringSet<> Installed;
  addInstalled(pathIn(BinaryDir, "cmake_install.cmake"), Installed);
  // cmake-modules/LLVMPGOWiring.cmake writes this list.
  consumeError(readRecords(
      pathIn(BinaryDir, "CMakeFiles/llvm-pgo/plain-libraries-" + Config),
      [&](const Record &R) {
        if (Installed.contains(R[1]))
          reportWarning(sys::path::filename(R[1]) +
                            " will be installed, and is not optimized",
                        "add --target=" + R[0] +
                            " to optimize it too, or --exclude=" + R[0]);
      }));
}
