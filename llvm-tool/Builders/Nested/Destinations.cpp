//===- Destinations.cpp - Copies to places outside the mirror -------------===//

#include "Builders/Nested/Destinations.h"
#include "Builders/Nested/BuildFiles.h"
#include "Builders/Nested/FileCopy.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
class Destinations {
public:
  Destinations(StringRef Prefix, ArrayRef<std::string> Outputs);

  void addCommands(StringRef Line);
  bool empty() const { return Paths.empty(); }
  Error makeDirectories() const;
  std::string confine(StringRef Line) const;

private:
  bool escapes(StringRef Path) const;
  void addCommand(ArrayRef<BuildWord> Words);

  StringRef Prefix;
  /// The outputs' paths and file names, and the directories that hold them.
  StringSet<> Files, Directories;
  StringSet<> Paths;
};
} // namespace

/// Where the commands start in \p Line; npos if it has none.
static size_t findCommands(StringRef Line) {
  for (StringRef Start : {"  COMMAND = ", "  POST_BUILD = ", "  PRE_LINK = "})
    if (Line.starts_with(Start))
      return Start.size();
  // Make also has compile commands here.
  return Line.starts_with("\t") && !Line.contains("_FLAGS)") ? 1
                                                             : StringRef::npos;
}

Destinations::Destinations(StringRef Prefix, ArrayRef<std::string> Outputs)
    : Prefix(Prefix) {
  for (StringRef Path : Outputs) {
    Files.insert(Path);
    Files.insert(sys::path::filename(Path));
    while ((Path = sys::path::parent_path(Path)).size() > Prefix.size())
      Directories.insert(Path);
  }
}

/// A path in the mirror may lead out of it through a link.
bool Destinations::escapes(StringRef Path) const {
  if (!Path.starts_with("/") || isWithin(Path, "/dev") ||
      isWithin(Path, "/proc"))
    return false;
  SmallString<128> Real, RealPrefix;
  while (sys::fs::real_path(Path, Real) && Path.size() > 1)
    Path = sys::path::parent_path(Path);
  std::ignore = sys::fs::real_path(Prefix, RealPrefix);
  return !isWithin(Real, RealPrefix);
}

static bool copiesFiles(ArrayRef<BuildWord> Words) {
  StringRef Program = sys::path::filename(Words[0].Text);
  if (Words.size() > 2 && Words[1].Text == "-E")
    return StringRef(Words[2].Text).starts_with("copy");
  return is_contained({"cp", "install", "ln", "mv", "rsync"}, Program);
}

void Destinations::addCommand(ArrayRef<BuildWord> Words) {
  if (Words.size() < 3)
    return;
  bool Copies = copiesFiles(Words);
  std::vector<StringRef> Names;
  for (const BuildWord &Word : Words.drop_front()) {
    StringRef Path = StringRef(Word.Text).rtrim('/');
    if (Files.contains(Path) || (Copies && Directories.contains(Path)))
      Names.push_back(sys::path::filename(Path));
  }
  if (Names.empty())
    return;
  for (const auto &[Before, Word] : zip(Words, Words.drop_front())) {
    StringRef Path = Word.Text;
    bool IsMarked =
        is_contained({"-o", "--output", "-t", ">", ">>"}, Before.Text);
    // To a script, a file that is there already is most likely an input.
    bool IsLast =
        &Word == &Words.back() &&
        (Copies || (!StringRef(Before.Text).starts_with("-") &&
                    (!sys::fs::is_regular_file(Path) || holdsCode(Path))));
    if (!(IsMarked || IsLast) || !escapes(Path))
      continue;
    Paths.insert(absolutePath(Path));
    if (!sys::fs::is_regular_file(Path))
      for (StringRef Name : Names)
        Paths.insert(absolutePath(pathIn(Path, Name)));
  }
}

void Destinations::addCommands(StringRef Line) {
  std::vector<BuildWord> All = splitBuildLine(Line.substr(findCommands(Line)));
  for (ArrayRef<BuildWord> Rest = All; !Rest.empty();) {
    ArrayRef<BuildWord> Command = Rest.take_until([](const BuildWord &Word) {
      return is_contained({"&&", "||", ";", "|"}, Word.Text);
    });
    addCommand(Command);
    Rest = Rest.drop_front(std::min(Rest.size(), Command.size() + 1));
  }
}

Error Destinations::makeDirectories() const {
  for (StringRef Path : Paths.keys()) {
    // Whether it will be a file or a directory, the parent is needed.
    if (!sys::fs::is_directory(Path))
      Path = sys::path::parent_path(Path);
    if (sys::fs::is_directory(Path) || !Paths.contains(Path))
      if (Error E = makeDirectory(Prefix + Path))
        return E;
  }
  return Error::success();
}

std::string Destinations::confine(StringRef Line) const {
  size_t Start = findCommands(Line);
  std::string Result = Line.str();
  std::vector<BuildWord> Words = splitBuildLine(Line.substr(Start));
  for (const BuildWord &Word : reverse(Words))
    if (StringRef(Word.Text).starts_with("/") &&
        Paths.contains(absolutePath(Word.Text)))
      // The shell joins the two, and the build tools read "$$" as "$".
      Result.insert(Start + Word.Offset,
                    join(split(quoteCommand(Prefix.str()), '$'), "$$"));
  return Result;
}

Error pgo::confineDestinations(StringRef Directory, StringRef Prefix,
                               ArrayRef<std::string> Outputs) {
  Destinations Found(Prefix, Outputs);
  std::vector<std::pair<std::string, std::string>> Files;
  for (const std::string &Path : listRuleFiles(Directory)) {
    auto File = readFile(Path);
    if (!File)
      return File.takeError();
    Files.emplace_back(Path, (*File)->getBuffer());
    for (StringRef Line : split(Files.back().second, '\n'))
      Found.addCommands(Line);
  }
  if (Found.empty())
    return Error::success();
  for (const auto &[Path, Text] : Files) {
    std::vector<std::string> Lines;
    for (StringRef Line : split(Text, '\n'))
      Lines.push_back(Found.confine(Line));
    if (Error E = writeFileIfChanged(Path, join(Lines, "\n")))
      return E;
  }
  return Found.makeDirectories();
}
