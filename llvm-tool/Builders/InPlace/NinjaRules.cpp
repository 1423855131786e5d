//===- NinjaRules.cpp - Putting the shim into Meson's build.ninja ---------===//

#include "Builders/InPlace/NinjaRules.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Support/Resources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string escape(StringRef Text, StringRef Special) {
  std::string Result;
  for (char C : Text) {
    if (Special.contains(C))
      Result += '$';
    Result += C;
  }
  return Result;
}

Error pgo::attachToNinja(StringRef Path, StringRef StateDirectory,
                         StringRef StampFile) {
  auto File = readFile(Path);
  if (!File)
    return File.takeError();
  static const Regex Rule("^rule (c|cpp)_(COMPILER|LINKER)(_RSP)?$");
  static const Regex Edge("^build .*[^$]: (c|cpp)_(COMPILER|LINKER)(_RSP)? ");
  std::string Launcher = escape(
      quoteCommand({toolPath(), "shim", StateDirectory.str(), "--"}), "$");
  std::string Text, Stamp = escape(StampFile, "$ :");
  bool IsInRule = false, HasRule = false;
  for (StringRef Line : split((*File)->getBuffer().rtrim('\n'), '\n')) {
    if (!Line.starts_with(" "))
      IsInRule = Rule.match(Line);
    if (IsInRule && Line.consume_front(" command = ")) {
      HasRule = true;
      Text += " command = " + Launcher + " ";
    } else if (Edge.match(Line)) {
      // Implicit inputs follow "|", and come before those that only order.
      size_t End = std::min(Line.find(" || "), Line.size());
      Text.append(Line.take_front(End))
          .append(Line.contains(" | ") ? " " : " | ")
          .append(Stamp);
      Line = Line.substr(End);
    }
    Text.append(Line).push_back('\n');
  }
  if (!HasRule)
    reportWarning(Path + " has no rule for C or C++, so nothing is optimized");
  return writeFileIfChanged(Path, Text);
}
