//===- PerfScriptLines.cpp - The kinds of line that perf script prints ----===//

#include "Trace/PerfScriptLines.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

bool pgo::isComment(StringRef Line) {
  Line = Line.ltrim();
  return Line.starts_with('#') || Line.starts_with(';') ||
         Line.starts_with("//");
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
      IP.consumeInteger(0, Access.IP) || Address.consumeInteger(0, Access.Address))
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
  SmallVector<StringRef, 16> Words;
  SplitString(Text, Words, " \t");
  SampleHeading Heading;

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
  for (size_t At = Line.find("0x"); At != StringRef::npos;
       At = Line.find("0x", At + 2)) {
    if (At && !isSpace(Line[At - 1]))
      continue;
    StringRef Rest = Line.drop_front(At + 2).drop_while(isHexDigit);
    if (Rest.starts_with("/0x") || Rest.starts_with('('))
      return At;
  }
  return StringRef::npos;
}

// Nearly all of a recording's text is branches, so they are scanned eight bytes
// at a time.

static constexpr uint64_t EachByte = 0x0101010101010101;

/// Sets the top bit of each byte of \p Word that is in [Low, High], in ASCII.
static uint64_t bytesBetween(uint64_t Word, uint8_t Low, uint8_t High) {
  uint64_t Ascii = Word & EachByte * 0x7f;
  return (Ascii + EachByte * (0x80 - Low)) &
         ~(Ascii + EachByte * (0x7f - High)) & ~Word & EachByte * 0x80;
}

/// Shifts up to eight digits into \p Value, and returns how many.
LLVM_ATTRIBUTE_ALWAYS_INLINE static unsigned takeDigits(const char *&P,
                                                        uint64_t &Value) {
  uint64_t Word = support::endian::read64le(P);
  uint64_t Digits = bytesBetween(Word, '0', '9') |
                    bytesBetween(Word | EachByte * 0x20, 'a', 'f');
  unsigned Count = countr_zero(Digits ^ EachByte * 0x80) / 8;
  uint64_t Packed =
      ((Word & EachByte * 0xf) + (Word >> 6 & EachByte) * 9) & EachByte * 0xf;
  Packed = (Packed << 4 | Packed >> 8) & 0x00ff00ff00ff00ff;
  Packed = (Packed << 8 | Packed >> 16) & 0x0000ffff0000ffff;
  Packed = (Packed << 16 | Packed >> 32) & 0xffffffff;
  Value = Value << 4 * Count | Packed >> (32 - 4 * Count);
  P += Count;
  return Count;
}

/// Takes 0xADDRESS, and the (file) that perf may print after it.
LLVM_ATTRIBUTE_ALWAYS_INLINE static bool
takeAddress(const char *&P, const char *End, uint64_t &Value) {
  if (memcmp(P, "0x", 2) != 0)
    return false;
  P += 2;
  Value = 0;
  unsigned Count = takeDigits(P, Value);
  if (Count == 8)
    takeDigits(P, Value);
  if (LLVM_UNLIKELY(*P == '(')) {
    size_t Close = StringRef(P, End - P).find(")/");
    if (Close == StringRef::npos)
      return false;
    P += Close + 1;
  }
  return Count;
}

void pgo::parseBranches(StringRef Text,
                        SmallVectorImpl<BranchRecord> &Branches) {
  for (const char *P = Text.begin(), *End = Text.end(); P < End;) {
    uint64_t From, To;
    if (!takeAddress(P, End, From) || *P++ != '/' || !takeAddress(P, End, To))
      return;
    BranchRecord &Branch = Branches.emplace_back();
    Branch.From = From;
    Branch.To = To;

    uint64_t Blanks;
    while (!(Blanks = bytesBetween(support::endian::read64le(P), 0, ' ')))
      P += 8;
    P += countr_zero(Blanks) / 8;
    while (P < End && (*P == ' ' || *P == '\t'))
      ++P;
  }
}
