//===- BranchPrediction.cpp - Which branches a CPU cannot guess -----------===//

#include "Analysis/BranchPrediction.h"
#include "AddressSpace/SampleResolver.h"
#include "ProfileGen/Conversion.h"
#include "Trace/RecordingFile.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

using namespace llvm;
using namespace llvm::pgo;

namespace {
/// A saturating counter for each branch and each path that led to it, at
/// several lengths of path. The counter that is surest gives the guess.
class Predictor {
public:
  /// \p Before holds the taken branches that came before, the newest first.
  void setPath(ArrayRef<BranchRecord> Before) {
    uint64_t Hash = 0;
    size_t Next = 0;
    for (auto [Length, Path] : zip_equal(Lengths, Paths)) {
      // An offset in a page is the same in every process.
      for (; Next < std::min(Length, Before.size()); ++Next)
        Hash = mix(Hash ^
                   (Before[Next].From % 4096 << 12 | Before[Next].To % 4096));
      Path = Hash + Length;
    }
  }

  /// Whether the guess for \p Branch was wrong. Learns the outcome.
  bool misses(CodeID Branch, bool Taken) {
    int Surest = 0;
    for (uint64_t Path : Paths) {
      int8_t &Counter = Counters[mix(Path ^ uint64_t(Branch) << 32) % Size];
      if (std::abs(Counter) >= std::abs(Surest))
        Surest = int{Counter};
      Counter = std::clamp(Counter + (Taken ? 1 : -1), -7, 7);
    }
    return (Surest > 0) != Taken;
  }

private:
  static uint64_t mix(uint64_t X) { return densemap::detail::mix(X + 1); }

  static constexpr size_t Lengths[] = {0, 2, 4, 8, 16}, Size = 1 << 24;
  uint64_t Paths[std::size(Lengths)] = {};
  std::vector<int8_t> Counters = std::vector<int8_t>(Size);
};

struct Score {
  uint64_t Runs = 0, Misses = 0;
};

class Simulation {
public:
  Simulation(const ProfiledBinaries &Binaries, const BinarySet &Set)
      : Binaries(Binaries), Set(Set) {}

  Error read(StringRef Path);
  std::vector<std::string> mostMissed() const;

private:
  ArrayRef<CodeID> conditionalsIn(CodeID First, CodeID Last);

  const ProfiledBinaries &Binaries;
  const BinarySet &Set;
  Predictor Model;
  DenseMap<std::pair<CodeID, CodeID>, SmallVector<CodeID, 4>> Ranges;
  DenseMap<CodeID, Score> Scores;
};
} // namespace

ArrayRef<CodeID> Simulation::conditionalsIn(CodeID First, CodeID Last) {
  auto [It, IsNew] = Ranges.try_emplace({First, Last});
  if (!IsNew || !First || !Last || Set.binaryOf(First) != Set.binaryOf(Last))
    return It->second;
  InstructionIndex &Code = Binaries[Set.binaryOf(First)]->instructions();
  uint64_t Begin = Set.addressOf(First), End = Set.addressOf(Last);
  SmallVectorImpl<CodeID> &Found = It->second;
  if (Begin <= End && Code.fallsThrough(Begin, End))
    Code.forEach(Begin, End, [&](const MachineInstruction &I) {
      if (I.Kind == InstructionKind::ConditionalJump)
        Found.push_back(First + (I.Address - Begin));
    });
  return Found;
}

Error Simulation::read(StringRef Path) {
  std::unique_ptr<Recording> Input;
  if (Error E = openRecording(Path).moveInto(Input))
    return E;
  AddressSpaces Spaces(*Input, Set);
  SampleResolver Resolver(Spaces);
  Input->forEachSample(1, [&](unsigned, const Sample &S) {
    Resolver.enter(S);
    // The older half of a sample only serves as the path to the newer.
    for (size_t Index = S.Branches.size() / 2; Index--;) {
      CodeID Last = Resolver.resolve(S.Branches[Index].From);
      Model.setPath(S.Branches.drop_front(Index + 1));
      for (CodeID Branch :
           conditionalsIn(Resolver.resolve(S.Branches[Index + 1].To), Last)) {
        Score &Own = Scores[Branch];
        ++Own.Runs;
        Own.Misses += Model.misses(Branch, /*Taken=*/Branch == Last);
      }
    }
  });
  return Error::success();
}

std::vector<std::string> Simulation::mostMissed() const {
  // A miss costs about as much as seven conditional moves.
  constexpr uint64_t FewestRuns = 100, MissPercent = 15, Most = 200;
  // One position may have been inlined or unrolled many times.
  std::map<std::string, Score> ByPosition;
  for (auto [Branch, Own] : Scores) {
    DWARFContext &Debug = Binaries[Set.binaryOf(Branch)]->debugInfo().context();
    std::optional<DILineInfo> At = Debug.getLineInfoForAddress(
        {Set.addressOf(Branch), object::SectionedAddress::UndefSection},
        {DILineInfoSpecifier::FileLineInfoKind::BaseNameOnly});
    if (!At || !At->Line)
      continue;
    Score &Sum =
        ByPosition[formatv("{0}:{1}:{2}", At->FileName, At->Line, At->Column)];
    Sum.Runs += Own.Runs;
    Sum.Misses += Own.Misses;
  }
  std::vector<std::string> Positions;
  for (const auto &[Position, Sum] : ByPosition)
    if (Sum.Runs >= FewestRuns && Sum.Misses * 100 > Sum.Runs * MissPercent)
      Positions.push_back(Position);
  stable_sort(Positions, [&](const std::string &A, const std::string &B) {
    return ByPosition[A].Misses > ByPosition[B].Misses;
  });
  return ArrayRef(Positions).take_front(Most);
}

Expected<std::vector<std::string>>
pgo::findUnpredictableBranches(ArrayRef<std::string> Binaries,
                               ArrayRef<std::string> Recordings) {
  std::vector<BinaryOptions> Wanted;
  for (const std::string &Path : Binaries)
    Wanted.push_back({Path});
  Expected<ProfiledBinaries> Opened = openBinaries(Wanted);
  if (!Opened)
    return Opened.takeError();
  std::vector<const BinaryFile *> Files;
  for (const std::unique_ptr<ProfiledBinary> &Binary : *Opened)
    Files.push_back(&Binary->file());
  Expected<BinarySet> Set = BinarySet::create(Files);
  if (!Set)
    return Set.takeError();
  Simulation Run(*Opened, *Set);
  for (const std::string &Path : Recordings)
    if (Error E = Run.read(Path))
      return E;
  return Run.mostMissed();
}
