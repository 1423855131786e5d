//===- PerfScriptReader.cpp - Reads the text that perf script prints ------===//
//
// perf prints in order of time, so a position in the text serves as a time. A
// line with only a number before a sample says how often it occurred.
//
//===----------------------------------------------------------------------===//

#include "Trace/PerfScriptReader.h"
#include "Trace/PerfScriptLines.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {

class PerfScriptReader final : public Recording {
public:
  PerfScriptReader(std::unique_ptr<MemoryBuffer> Contents, unsigned Threads);

  void forEachSample(unsigned Threads, SampleVisitor Visit) override;

private:
  class BlockParser;

  bool findAnyBranches() const;
  size_t nextSampleBoundary(size_t From) const;
  void collectEvents(unsigned Threads);
  void inspectFirstSamples();
  int voteForOffsets(const Sample &S) const;

  StringRef Text;
  std::vector<StringRef> Blocks;
  /// The event that a recording without branches is taken to be about.
  StringRef FirstEvent;
};

/// Puts the lines of one block together into samples.
class PerfScriptReader::BlockParser {
public:
  BlockParser(PerfScriptReader &Reader,
              function_ref<void(const Sample &)> Visit)
      : Reader(Reader), Visit(Visit) {}

  void parse(StringRef Block) {
    while (!Block.empty())
      parseLine(takeLine(Block));
    endSample();
  }

  static StringRef takeLine(StringRef &Text) {
    auto [Line, Rest] = Text.split('\n');
    Text = Rest;
    Line.consume_back("\r");
    StringRef Trimmed = Line;
    while (Trimmed.ends_with(' ') || Trimmed.ends_with('\t'))
      Trimmed = Trimmed.drop_back();
    // Only its padding tells a heading of just a pid ("%5d ") from a count.
    bool MayBePid = Line.size() > 5 && Line.size() == Trimmed.size() + 1 &&
                    all_of(skipBlanks(Trimmed), isDigit);
    return MayBePid ? Line : Trimmed;
  }

  StringRef FirstEvent;

private:
  void parseLine(StringRef Line);
  bool parseFrame(StringRef Rest);
  void parseBranchLine(StringRef Line, size_t At);
  void emit(const SampleHeading &Fields, const char *Position);
  void endSample();

  PerfScriptReader &Reader;
  function_ref<void(const Sample &)> Visit;

  /// The sample so far.
  uint64_t Count = 1;
  StringRef Heading;
  const char *StackPosition = nullptr;
  SmallVector<support::ulittle64_t, 0> Stack;
  SmallVector<StringRef, 0> StackFiles;
  SmallVector<BranchRecord, 0> Branches;
  unsigned BlankLines = 0;
};

} // namespace

// These two take a line that is not empty.

static bool isRepeatCount(StringRef Line, uint64_t &Count) {
  return isDigit(Line[0]) && !Line.getAsInteger(10, Count);
}

static bool isFrameLine(StringRef Line) {
  return Line[0] == '\t' || Line.ltrim(' ').starts_with('\t');
}

void PerfScriptReader::BlockParser::parseLine(StringRef Line) {
  StringRef Content = skipBlanks(Line);
  if (Content.empty()) {
    // A sample whose branch stack is empty leaves two.
    if (++BlankLines > unsigned(Reader.HasBranches) && !Stack.empty())
      endSample();
    return;
  }
  if (isComment(Content))
    return;
  BlankLines = 0;
  if (isFrameLine(Line) && parseFrame(Content))
    return;
  if (size_t At = findBranches(Line); At != StringRef::npos)
    return parseBranchLine(Line, At);
  if (uint64_t Repeats; isRepeatCount(Line, Repeats)) {
    endSample();
    Count = Repeats;
  } else if (Reader.HasBranches && all_of(Content, isHexDigit)) {
    // Without the tab, a lone address is a frame only if branches will follow.
    parseFrame(Content);
  } else {
    endSample();
    if (!Line.contains("PERF_RECORD_"))
      Heading = Line;
  }
}

bool PerfScriptReader::BlockParser::parseFrame(StringRef Rest) {
  std::optional<uint64_t> Address = consumeHex(Rest);
  if (!Address || (!Rest.empty() && Rest[0] != ' '))
    return false;
  StackPosition = Rest.data();
  // perf repeats an address for each function inlined there.
  if (Rest.consume_back(" (inlined)"))
    return true;
  Stack.emplace_back(*Address);
  StackFiles.push_back(Rest.consume_back(")") ? Rest.rsplit(" (").second : "");
  return true;
}

void PerfScriptReader::BlockParser::parseBranchLine(StringRef Line, size_t At) {
  StringRef Start = Line.take_front(At), Entries = Line.drop_front(At);
  bool StandsAlone = !skipBlanks(Start).empty();
  if (StandsAlone)
    endSample();

  std::string Padded;
  if (size_t(Reader.Text.end() - Entries.end()) < BranchOverread) {
    Padded = Entries.str() + std::string(BranchOverread, '\n');
    Entries = StringRef(Padded).drop_back(BranchOverread);
  }
  parseBranches(Entries, Branches);
  emit(parseHeading(StandsAlone ? Start : Heading, StandsAlone), Line.begin());
}

/// Ends a sample that has no branches, if one has begun.
void PerfScriptReader::BlockParser::endSample() {
  if (!Stack.empty())
    emit(parseHeading(Heading, /*MayHoldIP=*/false), StackPosition);
  else if (!Heading.empty())
    if (SampleHeading Fields = parseHeading(Heading, true); Fields.IP)
      emit(Fields, Heading.begin());
  Heading = "";
}

void PerfScriptReader::BlockParser::emit(const SampleHeading &Fields,
                                         const char *Position) {
  Sample S;
  S.Pid = Fields.Pid;
  S.Tid = Fields.Tid;
  S.Time = Position - Reader.Text.data();
  S.Count = std::exchange(Count, 1);
  S.IP = Stack.empty() ? Fields.IP.value_or(0) : uint64_t(Stack[0]);
  S.Stack = Stack;
  S.StackFiles = StackFiles;
  S.Branches = Branches;
  S.OfOtherEvent = !Reader.HasBranches && Fields.Event != Reader.FirstEvent;
  if (FirstEvent.empty())
    FirstEvent = Fields.Event;
  // A limit on repetitions keeps sums from overflowing.
  if (S.Count > UINT32_MAX)
    ++Reader.MalformedSamples;
  else if (S.Count)
    Visit(S);
  Heading = "";
  Stack.clear();
  StackFiles.clear();
  Branches.clear();
}

PerfScriptReader::PerfScriptReader(std::unique_ptr<MemoryBuffer> Contents,
                                   unsigned Threads)
    : Recording(std::move(Contents)), Text(this->Contents->getBuffer()) {
  IsText = true;
  Text.consume_front("\xef\xbb\xbf");
  HasBranches = findAnyBranches();
  for (size_t Begin = 0, End; Begin < Text.size(); Begin = End) {
    End = nextSampleBoundary(Begin + BlockSize);
    Blocks.push_back(Text.slice(Begin, End));
    release(Blocks.back());
  }
  collectEvents(Threads);
  inspectFirstSamples();
}

bool PerfScriptReader::findAnyBranches() const {
  StringRef Rest = Text;
  for (unsigned Budget = 10000; Budget && !Rest.empty();) {
    StringRef Line = BlockParser::takeLine(Rest);
    if (isComment(Line) || Line.contains("PERF_RECORD_"))
      continue;
    if (findBranches(Line) != StringRef::npos)
      return true;
    --Budget;
  }
  return false;
}

/// The start of a line, after \p From, that no earlier line's sample reaches.
size_t PerfScriptReader::nextSampleBoundary(size_t From) const {
  StringRef Rest = Text.substr(From);
  BlockParser::takeLine(Rest);
  for (bool AfterSample = false; !Rest.empty();) {
    StringRef Line = BlockParser::takeLine(Rest);
    if (skipBlanks(Line).empty() || isComment(Line))
      continue;
    if (AfterSample && (HasBranches || !isFrameLine(Line)))
      return Line.data() - Text.data();
    uint64_t Unused;
    AfterSample = HasBranches ? findBranches(Line) != StringRef::npos
                              : !isRepeatCount(Line, Unused);
  }
  return Text.size();
}

void PerfScriptReader::collectEvents(unsigned Threads) {
  std::vector<std::vector<ProcessEvent>> Found(Blocks.size());
  std::atomic<uint64_t> Lost = 0;
  runJobs(Blocks.size(), Threads, [&](unsigned, size_t Job) {
    StringRef Block = Blocks[Job];
    // No other character of the mark is absent from branches.
    for (size_t At = Block.find('_'); At != StringRef::npos;
         At = Block.find('_', At + 1)) {
      if (!Block.substr(At).starts_with("_RECORD_"))
        continue;
      StringRef Line =
          Block.substr(Block.rfind('\n', At) + 1).split('\n').first;
      At = Line.end() - Block.begin();
      if (isComment(Line))
        continue;
      Lost += parseLostCount(Line);
      if (std::optional<ProcessEvent> Event = parseProcessEvent(Line)) {
        Event->Time = Line.data() - Text.data();
        Found[Job].push_back(std::move(*Event));
      }
    }
    release(Block);
  });
  DroppedSamples = Lost;
  for (std::vector<ProcessEvent> &Part : Found)
    move(Part, std::back_inserter(Events));
}

/// 1 if the top of the stack makes sense only as a file offset, -1 if it does
/// as an address. It lies a little after the target of the newest branch.
int PerfScriptReader::voteForOffsets(const Sample &S) const {
  constexpr uint64_t Near = 4096;
  uint64_t Target = S.Branches.empty() ? 0 : uint64_t(S.Branches[0].To);
  if (Target && S.IP - Target < Near)
    return -1;
  int Vote = 0;
  for (const ProcessEvent &Map : Events) {
    if (Map.Kind != ProcessEvent::Map || Map.Pid == KernelPid)
      continue;
    if (Target)
      Vote |= Target - Map.Address < Map.Size &&
              S.IP - (Target - Map.Address + Map.FileOffset) < Near;
    else if (S.IP - Map.Address < Map.Size)
      return -1;
    else
      Vote |= S.IP - Map.FileOffset < Map.Size;
  }
  return Vote;
}

void PerfScriptReader::inspectFirstSamples() {
  constexpr unsigned Enough = 64;
  unsigned Seen = 0;
  int Votes = 0;
  auto Inspect = [&](const Sample &S) {
    if (++Seen > Enough || S.Stack.empty())
      return;
    HasStacks = true;
    Votes += voteForOffsets(S);
  };
  BlockParser Parser(*this, Inspect);
  for (size_t I = 0; I < Blocks.size() && Seen < Enough; ++I)
    Parser.parse(Blocks[I]);
  FirstEvent = Parser.FirstEvent;
  StacksHoldOffsets = Votes > 0;
  IsEmptyText = !Seen;
}

void PerfScriptReader::forEachSample(unsigned Threads, SampleVisitor Visit) {
  MalformedSamples = 0;
  runJobs(Blocks.size(), Threads, [&](unsigned Thread, size_t Job) {
    auto VisitHere = [&](const Sample &S) { Visit(Thread, S); };
    BlockParser(*this, VisitHere).parse(Blocks[Job]);
    release(Blocks[Job]);
  });
}

Expected<std::unique_ptr<Recording>>
pgo::openPerfScript(std::unique_ptr<MemoryBuffer> Contents, unsigned Threads) {
  return std::make_unique<PerfScriptReader>(std::move(Contents), Threads);
}
