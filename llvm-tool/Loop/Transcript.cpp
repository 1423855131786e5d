//===- Transcript.cpp - What the training commands printed ----------------===//

#include "Loop/Transcript.h"
#include "Support/Records.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

static bool isOneOf(StringRef Word, StringRef Words) {
  return any_of(split(Words, ' '), [&](StringRef Other) {
    return Word.equals_insensitive(Other);
  });
}

/// The length of the start of \p Text that is like \p Shape, in which 9 is a
/// digit and _ is a digit or a space; or 0.
static size_t matchShape(StringRef Text, StringRef Shape) {
  bool Matches =
      Text.size() >= Shape.size() && all_of(zip(Text, Shape), [](auto Pair) {
        auto [C, Wanted] = Pair;
        return Wanted == '9'   ? isDigit(C)
               : Wanted == '_' ? isDigit(C) || C == ' '
                               : C == Wanted;
      });
  return Matches ? Shape.size() : 0;
}

/// The length of the date or time at the start of \p Text, or 0. Any number is
/// a time if the line \p SpeaksOfTime.
static size_t matchTime(StringRef Text, bool SpeaksOfTime) {
  if (size_t Day = matchShape(Text.substr(3), " _9 9999"))
    if (isOneOf(Text.take_front(3),
                "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"))
      return 3 + Day;
  for (StringRef Shape : {"9999-99-99T99:99:99", "9999-99-99", "99:99:99"})
    if (size_t Size = matchShape(Text, Shape))
      return Size;
  if (!isDigit(Text.front()))
    return 0;
  StringRef Number =
      Text.take_while([](char C) { return isDigit(C) || C == '.'; });
  StringRef After = Text.substr(Number.size()).ltrim(' ');
  StringRef Unit = After.take_while(
      [](char C) { return isAlnum(C) || C == '/' || !isASCII(C); });
  auto [Amount, Per] = Unit.split('/');
  StringRef Units = "s sec secs second seconds ms msec milliseconds us usec "
                    "\u00b5s micros microseconds ns nsec nanoseconds";
  if (isOneOf(Amount, Units) || isOneOf(Per, Units))
    return Unit.end() - Text.begin();
  return SpeaksOfTime ? Number.size() : 0;
}

std::string pgo::withoutTimes(StringRef Line) {
  std::string Result;
  bool SpeaksOfTime = false;
  while (!Line.empty()) {
    size_t Size = matchTime(Line, SpeaksOfTime);
    if (Size) {
      // A column is padded to the width of its number.
      Result.erase(Result.find_last_not_of(' ') + 1).append(" <time>");
    } else {
      StringRef Word = Line.take_while(isAlnum);
      SpeaksOfTime |= isOneOf(Word, "time elapsed took duration speed");
      Size = std::max<size_t>(Word.size(), 1);
      Result += Line.take_front(Size);
    }
    Line = Line.drop_front(Size);
  }
  return Result;
}

void RunOutput::addLine(StringRef Line, StringRef GroupDirectory,
                        StringRef BinaryDir) {
  constexpr size_t HeadBytes = 1 << 20;
  if (Line.starts_with("llvm-pgo: "))
    return;
  if (Head.size() >= HeadBytes) {
    RestHash = stable_hash_combine(RestHash, xxh3_64bits(Line));
    return;
  }
  std::string Text;
  for (size_t At; (At = Line.find(GroupDirectory)) != StringRef::npos;) {
    Text += Line.take_front(At);
    // What follows is "/<stage>/mirror", and then the real path.
    Line = Line.substr(At + GroupDirectory.size() + 1).split('/').second;
    if (!Line.consume_front("mirror")) {
      Text += BinaryDir;
      Line.consume_front("build");
    }
  }
  Text += Line;
  for (unsigned char C : withoutTimes(Text)) {
    if (isPrint(C) || C == '\t')
      Head += C;
    else
      Head += {'\\', hexdigit(C >> 4), hexdigit(C & 15)};
  }
  Head += '\n';
}

std::string RunOutput::describeDifference(const RunOutput &Other) const {
  constexpr size_t ShownLines = 5, ShownBytes = 200;
  if (Head == Other.Head)
    return "    (after the first megabyte)";
  size_t At = llvm::mismatch(Head, Other.Head).first - Head.begin();
  size_t Start = StringRef(Head).rfind('\n', At) + 1;
  // Of a long line, the part with the difference is shown.
  Start = std::max(Start, At - std::min(At, ShownBytes / 2));
  std::string Text =
      "    from line " + utostr(StringRef(Head).take_front(At).count('\n') + 1);
  for (auto [Sign, Side] : {std::pair("-", &Head), {"+", &Other.Head}}) {
    StringRef Rest = StringRef(*Side).substr(Start);
    for (size_t Count = 0; Count != ShownLines && !Rest.empty(); ++Count) {
      auto [Line, After] = Rest.split('\n');
      Text += ("\n    " + Twine(Sign) + Line.take_front(ShownBytes)).str();
      Rest = After;
    }
  }
  return Text;
}

Expected<Transcript> Transcript::read(StringRef Path) {
  Transcript Result;
  if (Error E = readRecords(Path, [&](const Record &R) {
        RunOutput &Run = Result.Runs.emplace_back();
        to_integer(R[0], Run.RestHash);
        Run.Head = R[1];
        to_float(R[2], Run.Seconds);
      }))
    return E;
  return Result;
}

Error Transcript::save(StringRef Path) const {
  RecordWriter Out;
  for (const RunOutput &Run : Runs)
    Out.add("run") << utostr(Run.RestHash) << Run.Head
                   << std::to_string(Run.Seconds);
  return Out.save(Path);
}
