//===- Depfile.cpp - The compiler's list of what it has read --------------===//

#include "Driver/Depfile.h"
#include "Support/Files.h"

using namespace llvm;
using namespace llvm::pgo;

static StringRef firstRule(StringRef Rules) {
  size_t End = Rules.find('\n');
  while (End < Rules.size() && End && Rules[End - 1] == '\\')
    End = Rules.find('\n', End + 1);
  return Rules.take_front(End);
}

std::vector<std::string> pgo::readPrerequisites(StringRef Path) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return {};
  StringRef Rule = firstRule((*File)->getBuffer());
  std::vector<std::string> Files(1);
  for (StringRef Rest = Rule.split(": ").second; !Rest.empty();) {
    if (Rest.consume_front(" ") || Rest.consume_front("\\\n")) {
      Files.emplace_back();
      continue;
    }
    bool IsEscaped = is_contained({"\\ ", "\\#", "$$"}, Rest.take_front(2));
    Files.back() += Rest[IsEscaped];
    Rest = Rest.drop_front(IsEscaped + 1);
  }
  erase(Files, "");
  return Files;
}

Error pgo::addPrerequisites(StringRef Path, ArrayRef<std::string> Files) {
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return Error::success();
  // CMake's Makefiles take the first prerequisite for the source file.
  StringRef Rules = (*File)->getBuffer(), First = firstRule(Rules);
  std::string Text = First.str();
  for (const std::string &Input : Files) {
    Text += " \\\n  ";
    for (char C : Input) {
      if (C == ' ' || C == '#' || C == '$')
        Text += C == '$' ? '$' : '\\';
      Text += C;
    }
  }
  return writeFileIfChanged(Path, Text.append(Rules.substr(First.size())));
}
