//===- Environment.cpp - The environment that CMake was run in ------------===//

#include "Builders/Nested/Environment.h"
#include "Support/Files.h"
#include "Support/Records.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"
#include <map>
#include <unistd.h>

using namespace llvm;
using namespace llvm::pgo;

static std::string fileIn(StringRef BinaryDir) {
  return pathIn(BinaryDir, "CMakeFiles/llvm-pgo/environment");
}

StringMap<std::string> pgo::readEnvironmentBlock(const Twine &Path) {
  StringMap<std::string> Variables;
  if (auto File = MemoryBuffer::getFileAsStream(Path))
    for (StringRef Entry : split((*File)->getBuffer(), '\0'))
      if (auto [Name, Value] = Entry.split('='); !Name.empty())
        Variables[Name] = Value;
  return Variables;
}

/// Adds the variables that the file names, with whether it sets them.
static void findVariables(const Twine &Path, StringMap<bool> &Named) {
  auto File = MemoryBuffer::getFile(Path);
  StringRef Text = File ? (*File)->getBuffer() : "";
  for (size_t At = 0; (At = Text.find("ENV", At)) != StringRef::npos; ++At) {
    StringRef After = Text.substr(At + 3);
    StringRef Name = After.substr(1).take_while(
        [](char C) { return isAlnum(C) || C == '_'; });
    if (!Name.empty() && (After[0] == '{' || After[0] == ' '))
      Named[Name] |= Text.take_front(At).ends_with_insensitive("set(");
  }
}

Error pgo::saveEnvironment(StringRef BinaryDir,
                           ArrayRef<std::string> Directories) {
  static const Regex ForSearching("^(CMAKE_|PKG_CONFIG|VCPKG_(ROOT|DEFAULT))|"
                                  "(PATH|_ROOT|_DIR|_HOME|_PREFIX|FLAGS)$");
  StringMap<bool> Named;
  for (const std::string &Directory : Directories) {
    findVariables(pathIn(Directory, "CMakeLists.txt"), Named);
    for (const std::string &Place : {Directory, pathIn(Directory, "cmake")})
      for (const std::string &File : listFiles(Place, ".cmake"))
        findVariables(File, Named);
  }
  // CMake started without what the preset and the project have set.
  StringMap<std::string> Now = readEnvironmentBlock("/proc/self/environ"),
                         AtStart = readEnvironmentBlock(
                             "/proc/" + Twine(getppid()) + "/environ");
  std::map<std::string, std::string> Changes;
  for (StringRef Name : Named.keys())
    Changes[Name.str()] = Name;
  for (const auto &[Name, Value] : Now) {
    bool IsInherited = AtStart.contains(Name);
    if (!Named.contains(Name) && !ForSearching.match(Name) &&
        (AtStart.empty() || (IsInherited && AtStart.at(Name) == Value)))
      continue;
    // The project will make its own change again.
    Changes[Name.str()] =
        Name.str() + "=" +
        (Named.lookup(Name) && IsInherited ? AtStart.at(Name) : Value);
  }
  Changes.erase("MAKEFLAGS");
  Changes.erase("MFLAGS");

  std::string Directory = pathIn(BinaryDir, "CMakeFiles/llvm-pgo");
  if (auto EC = sys::fs::create_directories(Directory, /*IgnoreExisting=*/true,
                                            sys::fs::owner_all))
    return createFileError(Directory, EC);
  RecordWriter Out;
  for (const std::string &Change : make_second_range(Changes))
    Out.add("variable") << Change;
  return Out.save(fileIn(BinaryDir));
}

std::vector<std::string> pgo::readEnvironment(StringRef BinaryDir) {
  std::vector<std::string> Changes;
  consumeError(readRecords(
      fileIn(BinaryDir), [&](const Record &R) { Changes.emplace_back(R[0]); }));
  return Changes;
}
