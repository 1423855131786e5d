//===- BuildFiles.cpp - What CMake generates for Ninja and Make -----------===//

#include "Builders/Nested/BuildFiles.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

std::vector<BuildWord> pgo::splitBuildLine(StringRef Line) {
  std::vector<BuildWord> Words;
  bool IsInWord = false, IsQuoted = false;
  for (size_t I = 0; I < Line.size(); ++I) {
    if (isSpace(Line[I]) && !IsQuoted) {
      IsInWord = false;
      continue;
    }
    if (!std::exchange(IsInWord, true))
      Words.push_back({"", I});
    if (Line[I] == '"') {
      IsQuoted = !IsQuoted;
      continue;
    }
    // The shell's escape comes before the build tool's.
    if (Line[I] == '\\' && I + 1 < Line.size())
      ++I;
    if (Line[I] == '$' && I + 1 < Line.size() &&
        StringRef("$ :").contains(Line[I + 1]))
      ++I;
    Words.back().Text += Line[I];
  }
  return Words;
}

static void forEachLine(const Twine &Path, function_ref<void(StringRef)> Take) {
  if (auto File = MemoryBuffer::getFile(Path))
    for (StringRef Line : split((*File)->getBuffer(), '\n'))
      Take(Line);
}

static std::vector<std::string> listTargetDirectories(StringRef Directory) {
  std::vector<std::string> Directories;
  forEachLine(pathIn(Directory, "CMakeFiles/TargetDirectories.txt"),
              [&](StringRef Line) {
                if (sys::fs::exists(pathIn(Line, "build.make")))
                  Directories.push_back(Line.str());
              });
  return Directories;
}

std::vector<std::string> pgo::listRuleFiles(StringRef Directory) {
  std::vector<std::string> Files = listFiles(Directory, ".ninja");
  append_range(Files, listFiles(pathIn(Directory, "CMakeFiles"), ".ninja"));
  for (const std::string &Target : listTargetDirectories(Directory))
    Files.push_back(pathIn(Target, "build.make"));
  return Files;
}

/// After a header of 16 bytes, each record of Ninja's log has its size. If the
/// top bit of that is clear, a path follows, with padding and a checksum.
static void readNinjaLog(StringRef Directory,
                         function_ref<void(StringRef)> Take) {
  auto File = MemoryBuffer::getFile(pathIn(Directory, ".ninja_deps"));
  if (!File)
    return;
  for (StringRef Rest = (*File)->getBuffer().substr(16); Rest.size() > 4;) {
    uint32_t Word = support::endian::read32(Rest.data(), endianness::native);
    uint32_t Size = Word & INT32_MAX;
    StringRef Record = Rest.substr(4, Size);
    Rest = Rest.substr(4 + size_t(Size));
    if (Word != Size || Record.size() <= 4)
      continue;
    StringRef Path = Record.drop_back(4).rtrim('\0');
    Take(Path.starts_with("/") ? Path.str() : pathIn(Directory, Path));
  }
}

void pgo::listBuildInputs(StringRef Directory,
                          function_ref<void(StringRef)> Take) {
  readNinjaLog(Directory, Take);
  std::vector<std::string> Files = listRuleFiles(Directory);
  for (const std::string &Target : listTargetDirectories(Directory)) {
    std::error_code EC;
    for (sys::fs::recursive_directory_iterator I(Target, EC), End;
         !EC && I != End; I.increment(EC))
      if (StringRef(I->path()).ends_with(".d"))
        Files.push_back(I->path());
  }
  for (const std::string &File : Files) {
    forEachLine(File, [&](StringRef Line) {
      for (const BuildWord &Word : splitBuildLine(Line)) {
        if (StringRef(Word.Text).starts_with("/"))
          Take(Word.Text);
        // Within the build directory, paths are relative.
        else if (Line.starts_with("build ") || Line.contains(": "))
          Take(pathIn(Directory, Word.Text));
      }
    });
  }
}

std::vector<std::string> pgo::listTestWords(StringRef File) {
  std::vector<std::string> Words;
  forEachLine(File, [&](StringRef Line) {
    Line = Line.trim();
    if (Line.consume_front("add_test(") && Line.consume_back(")"))
      for (BuildWord &Word : splitBuildLine(Line))
        Words.push_back(std::move(Word.Text));
  });
  return Words;
}
