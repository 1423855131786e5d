//===- SourceExcerpts.cpp - The text of functions -------------------------===//

#include "Report/SourceExcerpts.h"
#include "Support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::pgo;

/// These keep generated code from swamping the report.
static constexpr unsigned MaxLines = 5000, MaxColumns = 300;
/// How far past the last line asked for to look for the closing brace.
static constexpr unsigned MaxTail = 30;

SourceExcerpts::SourceExcerpts(StringRef Directory)
    : Root(absolutePath(Directory)) {}

std::string SourceExcerpts::absolute(StringRef Path) const {
  SmallString<128> Result(Path);
  sys::path::make_absolute(Root, Result);
  return std::string(Result);
}

std::string SourceExcerpts::displayName(StringRef Path) const {
  std::string Full = absolutePath(absolute(Path));
  StringRef Name = Full;
  Name.consume_front(Root + "/");
  return Name.str();
}

const SourceExcerpts::SourceFile &SourceExcerpts::load(StringRef Path) {
  auto [It, New] = Files.try_emplace(absolute(Path));
  SourceFile &File = It->second;
  // Source that came from a pipe is named /dev/stdin.
  if (New && sys::fs::is_regular_file(It->first()))
    if (auto Buffer = MemoryBuffer::getFile(It->first())) {
      File.Buffer = std::move(*Buffer);
      StringRef Text = File.Buffer->getBuffer();
      Text.consume_front("\xef\xbb\xbf");
      Text.split(File.Lines, '\n');
    }
  return File;
}

SourceExcerpts::Excerpt SourceExcerpts::function(StringRef Path, unsigned First,
                                                 unsigned Last) {
  const SourceFile &File = load(Path);
  auto Line = [&](size_t Number) {
    return Number - 1 < File.Lines.size() ? File.Lines[Number - 1].rtrim() : "";
  };
  size_t Indent = Line(First).find_first_not_of(" \t");
  for (size_t Number = Last; Number < size_t(Last) + MaxTail; ++Number)
    if (Line(Number).ends_with('}') &&
        Line(Number).find_first_not_of(" \t") <= Indent) {
      Last = Number;
      break;
    }

  Excerpt Result = {First, {}, !File.Buffer};
  for (size_t Number = First; Number <= Last && Number - First < MaxLines;
       ++Number)
    Result.Lines.push_back(Line(Number).take_front(MaxColumns));
  return Result;
}
