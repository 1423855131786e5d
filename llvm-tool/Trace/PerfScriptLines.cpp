//===- PerfScriptLines.cpp - The kinds of line that perf script prints ----===//

#include "Trace/PerfScriptLines.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::isComment(StringRef Line) {
  Line = skipBlanks(Line);
  return Line.starts_with('#') || Line.starts_with(';') ||
         Line.starts_with("//");
}

std::optional<uint64_t> pgo::consumeHex(StringRef &Text) {
  uint64_t Value = 0;
  size_t Length = 0;
  for (char C : Text.take_front(16)) {
    unsigned Digit = hexDigitValue(C);
    if (Digit == ~0U)
      break;
    Value = Value << 4 | Digit;
    ++Length;
  }
  Text = Text.drop_front(Length);
  return Length ? std::optional(Value) : std::nullopt;
}

static StringRef after(StringRef Text, StringRef Mark) {
  return Text.split(Mark).second;
}

// 12/12: [0x401000(0x2000) @ 0x1000 08:04 1953 4169]: r-xp /path
// 12/12: [0x401000(0x2000) @ 0x1000 <build ID>]: r-xp /path
// 12/12: [0x401000(0x2000) @ 0x1000]: x /path
static bool parseMapping(StringRef Text, ProcessEvent &Event) {
  if (Text.consumeInteger(10, Event.Pid))
    return false;
  auto [Fields, Tail] = after(Text, ": [").split("]: ");
  if (Fields.consumeInteger(0, Event.Address) || !Fields.consume_front("(") ||
      Fields.consumeInteger(0, Event.Size) || !Fields.consume_front(") @ ") ||
      Fields.consumeInteger(0, Event.FileOffset))
    return false;
  if (std::string ID; tryGetFromHex(after(Fields, "<").split('>').first, ID))
    append_range(Event.BuildID, ID);
  auto [Protection, Path] = Tail.split(' ');
  Event.Executable = Protection.contains('x') || Event.Pid == KernelPid;
  Event.Path = Path.rtrim();
  return true;
}

std::optional<ProcessEvent> pgo::parseProcessEvent(StringRef Line) {
  StringRef Text = after(Line, "PERF_RECORD_");
  ProcessEvent Event;
  if (Text.consume_front("MMAP2 ") || Text.consume_front("MMAP ")) {
    if (parseMapping(Text, Event))
      return Event;
  } else if (Text.consume_front("FORK(")) {
    // (pid:tid):(parent's pid:tid)
    Event.Kind = ProcessEvent::Fork;
    StringRef Parent = after(Text, "):(");
    if (!Text.consumeInteger(10, Event.Pid) &&
        !Parent.consumeInteger(10, Event.ParentPid) &&
        Event.Pid != Event.ParentPid)
      return Event;
  } else if (Text.consume_front("COMM exec: ")) {
    // name:pid/tid
    Event.Kind = ProcessEvent::Exec;
    if (!Text.rsplit(':').second.split('/').first.getAsInteger(10, Event.Pid))
      return Event;
  }
  return std::nullopt;
}

uint64_t pgo::parseLostCount(StringRef Line) {
  uint64_t Count;
  return after(Line, "PERF_RECORD_LOST lost ").consumeInteger(10, Count)
             ? 0
             : Count;
}

// PERF_RECORD_SAMPLE(IP, 0x4002): 12/12: 0x2608a2 period: 233 addr: 0x3b3fb0
std::optional<DataAccess> pgo::parseDataAccess(StringRef Line) {
  StringRef Process = after(after(Line, "PERF_RECORD_SAMPLE("), "): ");
  StringRef IP = after(Process, ": "), Address = after(IP, " addr: ");
  DataAccess Access;
  if (isComment(Line) || Process.consumeInteger(10, Access.Pid) ||
      IP.consumeInteger(0, Access.IP) ||
      Address.consumeInteger(0, Access.Address))
    return std::nullopt;
  return Access;
}

static bool parseProcess(StringRef Word, SampleHeading &Heading) {
  auto [First, Second] = Word.split('/');
  int32_t Pid, Tid;
  if (First.getAsInteger(10, Pid) ||
      (Second.empty() ? First : Second).getAsInteger(10, Tid))
    return false;
  Heading.Pid = Pid;
  Heading.Tid = Tid;
  return true;
}

SampleHeading pgo::parseHeading(StringRef Text, bool MayHoldIP) {
  SampleHeading Heading;
  StringRef Rest = skipBlanks(Text);
  std::optional<uint64_t> Lone = MayHoldIP ? consumeHex(Rest) : std::nullopt;
  if (skipBlanks(Rest).empty()) {
    Heading.IP = Lone;
    return Heading;
  }
  SmallVector<StringRef, 16> Words;
  SplitString(Text, Words, " \t");

  // perf pads the IP to 16 columns, which tells it from a pid or a name.
  size_t IPIndex = Words.size();
  for (size_t I = 0; MayHoldIP && I < Words.size(); ++I) {
    uint64_t Value;
    if (Words[I].getAsInteger(16, Value))
      continue;
    Heading.IP = Value;
    IPIndex = I;
    if (Words[I].end() - (I ? Words[I - 1].end() : Text.begin()) > 16)
      break;
  }

  // A command's name may hold numbers; the process is the last before the time.
  bool PastProcess = false;
  for (StringRef Word : ArrayRef(Words).take_front(IPIndex)) {
    if (Word.ends_with(':')) {
      PastProcess = true;
      if (!isDigit(Word[0]))
        Heading.Event = Word;
    } else if (!PastProcess && parseProcess(Word, Heading)) {
      PastProcess = Word.contains('/');
    }
  }
  return Heading;
}

size_t pgo::findBranches(StringRef Line) {
  for (size_t X = Line.find('x', 1); X != StringRef::npos;
       X = Line.find('x', X + 1)) {
    if (Line[X - 1] != '0' || (X > 1 && !isSpace(Line[X - 2])))
      continue;
    StringRef Rest = Line.drop_front(X + 1);
    if (consumeHex(Rest) && (Rest.starts_with("/0x") || Rest.starts_with('(')))
      return X - 1;
  }
  return StringRef::npos;
}

// Nearly all of a recording's text is branches, so they are scanned 16 bytes at
// a time, with vectors that the compiler maps to SSE2 or NEON.

using Bytes = uint8_t __attribute__((vector_size(16)));
using BytePairs = uint16_t __attribute__((vector_size(16)));
using HalfBytes = uint8_t __attribute__((vector_size(8)));

static Bytes loadBytes(const char *P) {
  Bytes Result;
  memcpy(&Result, P, sizeof(Result));
  return Result;
}

static uint64_t lowBytesOf(BytePairs Pairs) {
  return bit_cast<uint64_t>(__builtin_convertvector(Pairs, HalfBytes));
}

/// How many leading elements of a comparison are false.
static unsigned countFalse(Bytes Flags) {
  return countr_zero(lowBytesOf(bit_cast<BytePairs>(Flags) >> 4)) / 4;
}

/// Takes 0xADDRESS, and the (file) that perf may print after it.
LLVM_ATTRIBUTE_ALWAYS_INLINE static bool
takeAddress(const char *&P, const char *End, uint64_t &Value) {
  if (memcmp(P, "0x", 2) != 0)
    return false;
  Bytes Text = loadBytes(P + 2);
  Bytes Digit = Text - '0', Letter = (Text | 0x20) - 'a';
  auto NoLetter = bit_cast<Bytes>(Letter > 5);
  unsigned Length = countFalse(bit_cast<Bytes>(Digit > 9) & NoLetter);
  if (!Length)
    return false;
  auto Nibbles = bit_cast<BytePairs>((Text + (~NoLetter & 9)) & 0xf);
  Value =
      byteswap(lowBytesOf(Nibbles << 4 | Nibbles >> 8)) >> (64 - 4 * Length);
  P += 2 + Length;

  if (LLVM_UNLIKELY(*P == '(')) {
    size_t Close = StringRef(P, End - P).find(")/");
    if (Close == StringRef::npos)
      return false;
    P += Close + 1;
  }
  return true;
}

void pgo::parseBranches(StringRef Text,
                        SmallVectorImpl<BranchRecord> &Branches) {
  for (const char *P = Text.begin(), *End = Text.end(); P < End;) {
    uint64_t From, To;
    if (!takeAddress(P, End, From) || *P != '/')
      return;
    ++P;
    if (!takeAddress(P, End, To))
      return;
    using Word = support::ulittle64_t;
    Branches.push_back({Word(From), Word(To), Word(0)});

    for (unsigned Flags = sizeof(Bytes); Flags == sizeof(Bytes); P += Flags)
      Flags = countFalse(bit_cast<Bytes>(loadBytes(P) <= ' '));
    while (P < End && (*P == ' ' || *P == '\t'))
      ++P;
  }
}
