//===- SampleAccount.cpp - What became of each sample ---------------------===//

#include "Samples/SampleAccount.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace llvm::pgo;

namespace {
struct LossText {
  SampleLoss Kind;
  StringLiteral Cause, Remedy;
};
} // namespace

static constexpr StringLiteral WrongBinaryRemedy =
    "pass the binary that was running, or record again";
static constexpr StringLiteral NoSourceRemedy =
    "compile with -gline-tables-only -fdebug-info-for-profiling, or pass the "
    "debug file with --debug-binary";

static constexpr LossText LossTexts[] = {
    {SampleLoss::Dropped, "dropped while recording",
     "record at a lower rate, or with larger buffers"},
    {SampleLoss::Malformed, "malformed", "record again"},
    {SampleLoss::OtherEvent, "of another event", "record one event"},
    {SampleLoss::OtherProcess, "of another process",
     "check --pid, or leave it out"},
    {SampleLoss::NoBranches, "without branches",
     "this processor records none: use 'llvm-pgo record'"},
    {SampleLoss::Unmapped, "at addresses with no mapping",
     "pass perf.data itself, or give 'perf script' --show-mmap-events"},
    {SampleLoss::UnknownFile, "at offsets in files that the text does not name",
     "pass perf.data itself, or give 'perf script' the dso field"},
    {SampleLoss::UnreliableStack,
     "in a prologue or epilogue, where the stack lacks a frame",
     "record for longer"},
    {SampleLoss::NoInstruction, "in linker stubs or between instructions",
     WrongBinaryRemedy},
    {SampleLoss::NoSource, "in code with no debug information", NoSourceRemedy},
};
static_assert(std::size(LossTexts) == size_t(SampleLoss::Last) + 1);

uint64_t SampleAccount::elsewhere() const {
  return sum_of(make_second_range(Elsewhere));
}

using NamedCount = std::pair<uint64_t, StringRef>;

static std::vector<NamedCount>
busiestFirst(const std::map<std::string, uint64_t> &Files) {
  std::vector<NamedCount> Sorted;
  Sorted.reserve(Files.size());
  for (const auto &[Path, Count] : Files)
    Sorted.emplace_back(Count, Path);
  sort(Sorted, [](const NamedCount &A, const NamedCount &B) {
    return std::tie(B.first, A.second) < std::tie(A.first, B.second);
  });
  return Sorted;
}

static void printShare(raw_ostream &OS, uint64_t Count, uint64_t Total,
                       const Twine &What) {
  if (Count)
    OS << format("%12" PRIu64 " %5.1f%%  ", Count, 100.0 * Count / Total)
       << What << '\n';
}

void SampleAccount::print(raw_ostream &OS) const {
  if (uint64_t Total = total()) {
    OS << Total << " samples: " << Used << " used, " << elsewhere()
       << " in other files, " << Lost.total() << " lost\n";
    constexpr size_t MaxFiles = 8;
    std::vector<NamedCount> Files = busiestFirst(Elsewhere);
    for (auto [Count, Path] : ArrayRef(Files).take_front(MaxFiles))
      printShare(OS, Count, Total, "in " + Path);
    if (Files.size() > MaxFiles)
      printShare(OS, sum_of(make_first_range(drop_begin(Files, MaxFiles))),
                 Total, "in " + Twine(Files.size() - MaxFiles) + " more files");
    for (const LossText &Text : LossTexts)
      printShare(OS, Lost[Text.Kind], Total, "lost: " + Text.Cause);
  }

  if (uint64_t Total = Ranges.total() - Ranges[RangeState::Outside]) {
    uint64_t Good = Ranges[RangeState::Good];
    OS << Total << " ranges between branches: " << Good << " used, "
       << Total - Good << " lost\n";
    printShare(OS, Ranges[RangeState::NoInstruction], Total,
               "lost: not on instruction boundaries");
    printShare(OS, Ranges[RangeState::NotStraight], Total,
               "lost: backwards, or across an unconditional branch");
    printShare(OS, Ranges[RangeState::NoSource], Total,
               "lost: in code with no debug information");
  }

  for (const std::string &Path : Unsampled)
    OS << "no sample is in '" << Path << "'\n";
  if (WantedDensity > 0)
    OS << format("density %.1f: ", Density)
       << (hasEnoughSamples() ? "enough" : "too few")
       << " samples for a good profile\n";
}

Error SampleAccount::explainEmptiness(StringRef Recording,
                                      StringRef Binary) const {
  auto Explain = [&](const Twine &Cause, StringRef Remedy) {
    return makeFileError(
        Recording, "no usable sample is in '" + Binary + "': " + Cause, Remedy);
  };
  if (Ranges[RangeState::NoSource] || Lost[SampleLoss::NoSource])
    return Explain("the code that ran has no debug information",
                   NoSourceRemedy);
  if (Used)
    return Explain("the branches make no range of its code", WrongBinaryRemedy);
  if (!total())
    return makeFileError(Recording, "it holds no samples",
                         "record a longer run; text must have the ip or "
                         "brstack field of 'perf script'");

  const LossText &Worst = *max_element(
      LossTexts, [&](auto &A, auto &B) { return Lost[A.Kind] < Lost[B.Kind]; });
  if (Lost[Worst.Kind] >= elsewhere())
    return Explain(Twine(Lost[Worst.Kind]) + " of " + Twine(total()) + " are " +
                       Worst.Cause,
                   Worst.Remedy);
  return Explain("most are in '" + busiestFirst(Elsewhere)[0].second + "'",
                 WrongBinaryRemedy);
}
