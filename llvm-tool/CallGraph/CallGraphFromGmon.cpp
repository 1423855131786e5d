//===- CallGraphFromGmon.cpp - Calls and samples from gmon files ----------===//

#include "CallGraph/CallGraphFromGmon.h"
#include "AddressSpace/LoadBias.h"
#include "Binary/SymbolTable.h"
#include "Support/Diagnostics.h"
#include "Trace/GmonReader.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace llvm::pgo;

static constexpr StringLiteral WrongBinary =
    "pass the build that wrote it, or run this one again";

namespace {
/// The program's code, cut where each function starts.
class CodeMap {
public:
  CodeMap(const BinaryFile &File, const SymbolTable &Symbols,
          CallGraphBuilder &Builder);

  /// The index in the graph of the function at \p Address, or Outside.
  uint32_t find(uint64_t Address) const {
    return Address < Bounds.back()
               ? upper_bound(Bounds, Address) - Bounds.begin() - 1
               : CallGraph::Outside;
  }

  /// Where each function starts, and then where the code ends.
  std::vector<uint64_t> Bounds;
};
} // namespace

CodeMap::CodeMap(const BinaryFile &File, const SymbolTable &Symbols,
                 CallGraphBuilder &Builder) {
  auto Add = [&](uint64_t Address, StringRef Name) {
    if (Name.empty() || (!Bounds.empty() && Address <= Bounds.back()))
      return;
    Bounds.push_back(Address);
    Builder.addFunction(Name.str());
  };
  uint64_t End = 0;
  for (const CodeSection &Section : File.codeSections()) {
    // Stubs have no symbols, and are no part of the function before them.
    if (Section.Name.contains(".plt") || Section.Name == ".iplt")
      Add(Section.Address, Section.Name);
    for (const Symbol &S : Symbols.codeIn(Section.Address, Section.end()))
      if (const Symbol *Alias =
              S.IsFunction ? Symbols.findFunction(S.Address) : nullptr)
        Add(S.Address, Alias->name());
    End = std::max(End, Section.end());
  }
  Bounds.push_back(End);
}

/// Before release 2.27 glibc wrote run-time addresses, and since then link-time
/// ones. Both kinds of histogram end at etext, rounded up to 4, and start at
/// the program's lowest address or at its entry point, rounded down.
static Expected<LoadBias> findLoadBias(StringRef Path,
                                       const GmonFile::Histogram &H,
                                       const BinaryFile &File,
                                       const SymbolTable &Symbols) {
  const Symbol *EndOfText = Symbols.findByName("etext");
  uint64_t End = alignTo(
      EndOfText ? EndOfText->Address : File.codeSections().back().end(), 4);
  uint64_t Entry =
      expectedToOptional(File.object().getStartAddress()).value_or(0);

  LoadBias Bias = LoadBias::fromAnchor(H.High, End);
  uint64_t Shift = Bias.toRunTime(0), Low = Bias.toLinkTime(H.Low);
  bool CanLoadThere = File.isPositionIndependent()
                          ? Shift % 4096 == 0 && H.High >= End
                          : Shift == 0;
  if (CanLoadThere && (Low == alignDown(File.segments().front().Address, 4) ||
                       Low == alignDown(Entry, 4)))
    return Bias;
  return makeFileError(Path,
                       "its samples cover 0x" + utohexstr(H.Low, true) + "-0x" +
                           utohexstr(H.High, true) + ", which does not fit '" +
                           File.path() + "', whose code ends at 0x" +
                           utohexstr(End, true),
                       WrongBinary);
}

/// Shares each bin among the functions that it overlaps. Like gprof, this works
/// in units of two bytes and rounds the bounds of a bin down.
static void creditSamples(const GmonFile::Histogram &H, const CodeMap &Code,
                          GmonProfile &Profile) {
  uint64_t Units = (H.High - H.Low) / 2;
  double Width = double(Units) / H.Bins.size();
  Profile.BytesPerBin = 2 * unsigned(Width);
  Profile.SamplesPerSecond = H.SamplesPerSecond;
  std::vector<CallGraph::Function> &Functions = Profile.Graph.Functions;
  size_t First = 0;
  for (auto [I, Count] : enumerate(H.Bins)) {
    if (!Count)
      continue;
    Profile.TotalSamples += Count;
    uint64_t Low = H.Low / 2 + uint64_t(Width * I),
             High = H.Low / 2 + uint64_t(Width * (I + 1));
    while (First < Functions.size() && Code.Bounds[First + 1] / 2 <= Low)
      ++First;
    for (size_t F = First; F < Functions.size() && Code.Bounds[F] / 2 < High;
         ++F) {
      uint64_t Overlap = std::min(High, Code.Bounds[F + 1] / 2) -
                         std::max(Low, Code.Bounds[F] / 2);
      Functions[F].Self += Overlap * double(Count) / Width;
    }
  }
}

static Error addHistogram(StringRef Path, GmonFile::Histogram H,
                          GmonFile::Histogram &Sum) {
  if (Sum.Bins.empty()) {
    Sum = std::move(H);
    return Error::success();
  }
  if (H.Low != Sum.Low || H.Bins.size() != Sum.Bins.size() ||
      H.SamplesPerSecond != Sum.SamplesPerSecond)
    return makeFileError(
        Path,
        "its histogram has other bins or another rate than the first file's",
        "sum only files that one C library wrote");
  for (auto [Total, Count] : zip_equal(Sum.Bins, H.Bins))
    Total += Count;
  return Error::success();
}

Expected<GmonProfile>
pgo::loadGmonProfile(StringRef Program,
                     ArrayRef<std::unique_ptr<MemoryBuffer>> Files) {
  auto File = BinaryFile::open(Program);
  if (!File)
    return File.takeError();
  Expected<SymbolTable> Symbols = SymbolTable::read(**File);
  if (!Symbols)
    return Symbols.takeError();
  if (!(*File)->findSection(".symtab") || Symbols->code().empty())
    return makeFileError(Program, "it has no symbols",
                         "pass the binary as it was before strip");
  CallGraphBuilder Builder;
  CodeMap Code(**File, *Symbols, Builder);

  GmonFile::Histogram Samples;
  for (const auto &Buffer : Files) {
    StringRef Path = Buffer->getBufferIdentifier();
    Expected<GmonFile> Gmon = readGmonFile(*Buffer);
    if (!Gmon)
      return Gmon.takeError();
    GmonFile::Histogram &H = Gmon->Samples;
    Expected<LoadBias> Bias = findLoadBias(Path, H, **File, *Symbols);
    if (!Bias)
      return Bias.takeError();
    H.Low = Bias->toLinkTime(H.Low);
    H.High = Bias->toLinkTime(H.High);
    if (Error E = addHistogram(Path, std::move(H), Samples))
      return E;
    for (const GmonFile::Arc &Arc : Gmon->Arcs) {
      // The callee is outside when it is in a library that was built with -pg.
      uint32_t Callee = Code.find(Bias->toLinkTime(Arc.To));
      if (Callee != CallGraph::Outside && Arc.Count)
        Builder.addCalls(Code.find(Bias->toLinkTime(Arc.From)), Callee,
                         Arc.Count);
    }
  }

  GmonProfile Profile;
  Profile.Graph = std::move(Builder.Graph);

  creditSamples(Samples, Code, Profile);
  Profile.Groups = propagateCosts(Profile.Graph);
  return Profile;
}

CallGraph GmonProfile::inSeconds() && {
  Graph.Unit = CallGraph::CostUnit::Seconds;
  for (CallGraph::Function &F : Graph.Functions) {
    F.Self /= SamplesPerSecond;
    F.Stats.Sum /= SamplesPerSecond;
  }
  for (CallGraph::Call &C : Graph.Calls)
    C.Stats.Sum /= SamplesPerSecond;
  return withoutUnusedFunctions(std::move(Graph));
}
