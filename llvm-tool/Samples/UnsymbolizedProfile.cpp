//===- UnsymbolizedProfile.cpp - Counts by address as text ----------------===//

#include "Samples/UnsymbolizedProfile.h"
#include "Support/Diagnostics.h"
#include "Trace/PerfScriptLines.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::pgo;

uint64_t pgo::baseAddress(const BinaryFile &File, AddressBase Base) {
  if (Base == AddressBase::Zero)
    return 0;
  const Segment &First = Base == AddressBase::FirstSegment
                             ? File.segments().front()
                             : File.firstCodeSegment();
  return alignDown(First.Address, 4096);
}

namespace {

class Parser {
public:
  Parser(MemoryBufferRef Text, uint64_t Base, UniqueStringSaver &Names,
         AddressCounts &Counts)
      : Path(Text.getBufferIdentifier()), Rest(Text.getBuffer()), Base(Base),
        Names(Names), Counts(Counts) {
    Rest.consume_front("\xef\xbb\xbf");
  }

  Error parse();

private:
  /// Moves to the next line that says something.
  bool advance();
  Error expected(const Twine &What) const;
  Error setKind(AddressCounts::ContextKind Kind);
  Expected<PathID> parseContext();
  Error parsePairs(StringRef Separator, PathID Context,
                   std::vector<CountedPair> &Pairs);
  bool parseAddress(StringRef Text, unsigned Radix, uint64_t &Address) const;

  StringRef Path, Rest, Line;
  size_t LineNumber = 0;
  uint64_t Base;
  UniqueStringSaver &Names;
  AddressCounts &Counts;
};

} // namespace

bool Parser::advance() {
  Line = "";
  while (!Rest.empty() && (Line.empty() || isComment(Line))) {
    std::tie(Line, Rest) = Rest.split('\n');
    Line = Line.trim();
    ++LineNumber;
  }
  if (isComment(Line))
    Line = "";
  return !Line.empty();
}

Error Parser::expected(const Twine &What) const {
  return makeFileError(Path + ":" + Twine(LineNumber),
                       "expected " + What + (Line.empty() ? " at the end" : ""),
                       "pass what --skip-symbolization wrote");
}

Error Parser::setKind(AddressCounts::ContextKind Kind) {
  if (Counts.Contexts != AddressCounts::NoContexts && Counts.Contexts != Kind)
    return expected("a context of the same kind as the others");
  Counts.Contexts = Kind;
  return Error::success();
}

bool Parser::parseAddress(StringRef Text, unsigned Radix,
                          uint64_t &Address) const {
  if (Text.getAsInteger(Radix, Address))
    return false;
  // The last two numbers are the markers of LLVM's hash tables.
  Address += Base;
  return Address < UINT64_MAX - 1;
}

Expected<PathID> Parser::parseContext() {
  if (!Line.ends_with(']'))
    return expected("']'");
  SmallVector<StringRef> Frames;
  Line.drop_front().drop_back().split(Frames, " @ ", -1, /*KeepEmpty=*/false);
  SmallVector<uint64_t> Labels;
  for (StringRef Text : ArrayRef(Frames).take_back(MaxPathLength)) {
    bool IsAddress = Text.starts_with("0x");
    if (Error E = setKind(IsAddress ? AddressCounts::CallAddresses
                                    : AddressCounts::SourceFrames))
      return E;
    if (IsAddress) {
      if (!parseAddress(Text, 0, Labels.emplace_back()))
        return expected("the address of a call");
      continue;
    }
    auto [Name, Place] = Text.split(':');
    auto [Offset, Discriminator] = Place.split('.');
    SourceFrame Frame = {Names.save(Name)};
    if (Name.empty() ||
        (!Offset.empty() && Offset.getAsInteger(10, Frame.Location)) ||
        (!Discriminator.empty() &&
         Discriminator.getAsInteger(10, Frame.Discriminator)))
      return expected("FUNCTION:LINE");
    Labels.push_back(Counts.Frames.intern(Frame));
  }
  return Counts.Paths.find(Labels);
}

Error Parser::parsePairs(StringRef Separator, PathID Context,
                         std::vector<CountedPair> &Pairs) {
  uint64_t Left;
  if (Line.getAsInteger(10, Left))
    return expected("the number of entries");
  for (advance(); Left; --Left, advance()) {
    auto [Ends, Count] = Line.split(':');
    auto [From, To] = Ends.split(Separator);
    CountedPair Pair = {0, 0, 0, Context};
    if (!parseAddress(From, 16, Pair.From) || !parseAddress(To, 16, Pair.To) ||
        Count.getAsInteger(10, Pair.Count))
      return expected("ADDRESS" + Separator + "ADDRESS:COUNT");
    if (Pair.Count >> 48)
      return expected("a count below 2^48");
    Pairs.push_back(Pair);
  }
  return Error::success();
}

Error Parser::parse() {
  for (advance(); !Line.empty();) {
    PathID Context = EmptyPath;
    if (Line.starts_with('[')) {
      if (Error E = parseContext().moveInto(Context))
        return E;
      advance();
    } else if (Counts.Contexts != AddressCounts::NoContexts) {
      return expected("a context, as the others have");
    }
    if (Error E = parsePairs("-", Context, Counts.Ranges))
      return E;
    if (Error E = parsePairs("->", Context, Counts.Branches))
      return E;
  }
  return Error::success();
}

Error pgo::parseUnsymbolizedProfile(MemoryBufferRef Text, uint64_t Base,
                                    UniqueStringSaver &Names,
                                    AddressCounts &Counts) {
  return Parser(Text, Base, Names, Counts).parse();
}

static std::string contextName(const AddressCounts &Counts, PathID Path,
                               uint64_t Base) {
  std::string Name;
  raw_string_ostream OS(Name);
  auto Labels = Counts.Paths.labels(Path);
  ListSeparator At(" @ ");
  for (const uint64_t &Label : Labels) {
    if (Counts.Contexts == AddressCounts::CallAddresses) {
      OS << At << "0x" << utohexstr(Label - Base, /*LowerCase=*/true);
      continue;
    }
    const SourceFrame &Frame = Counts.Frames[Label];
    OS << At << Frame.Function;
    if (&Label != &Labels.back())
      OS << ':' << Frame.Location;
    if (Frame.Discriminator)
      OS << '.' << Frame.Discriminator;
  }
  return Name;
}

void pgo::printUnsymbolizedProfile(const AddressCounts &Counts, uint64_t Base,
                                   raw_ostream &OS) {
  using Pairs = ArrayRef<CountedPair>;
  std::vector<std::tuple<std::string, Pairs, Pairs>> Contexts;
  Counts.forEachContext([&](PathID Path, Pairs Ranges, Pairs Branches) {
    Contexts.emplace_back(contextName(Counts, Path, Base), Ranges, Branches);
  });
  sort(Contexts, less_first());

  bool HasContexts = Counts.Contexts != AddressCounts::NoContexts;
  auto Print = [&](Pairs All, StringRef Separator) {
    StringRef Indent = HasContexts ? "  " : "";
    OS << Indent << All.size() << '\n';
    for (const CountedPair &Pair : All)
      OS << Indent << Twine::utohexstr(Pair.From - Base) << Separator
         << Twine::utohexstr(Pair.To - Base) << ':' << Pair.Count << '\n';
  };
  for (const auto &[Name, Ranges, Branches] : Contexts) {
    if (HasContexts)
      OS << '[' << Name << "]\n";
    Print(Ranges, "-");
    Print(Branches, "->");
  }
}
