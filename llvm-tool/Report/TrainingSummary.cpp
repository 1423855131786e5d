//===- TrainingSummary.cpp - The lines that end a training run ------------===//

#include "Report/TrainingSummary.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::pgo;

static std::string counted(size_t Count, StringRef Noun) {
  return formatv("{0:N} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string pgo::briefName(StringRef Symbol) {
  constexpr size_t Width = 66;
  std::string Name = demangle(Symbol);
  if (Name.size() > Width)
    Name.replace(Width / 2, Name.size() - Width + 3, "...");
  return Name;
}

std::string pgo::describeTraining(const TrainingSummary &Summary,
                                  const ProfileDigest &Digest) {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "trained on " << counted(Summary.Runs, "run") << ", covering "
     << counted(Summary.Targets, "target") << " and "
     << counted(Summary.Sources, "source file") << "\n  reached ";
  std::vector<uint32_t> Hottest = Digest.hottest(SIZE_MAX);
  size_t Reached = Hottest.size();
  // A sample profile does not list the functions that it missed.
  if (Digest.Source == ProfileDigest::Kind::Counters)
    OS << formatv("{0:N} of ", Reached)
       << counted(Digest.Functions.size(), "function");
  else
    OS << counted(Reached, "function");
  OS << "; the hottest:\n";
  for (uint32_t Index : ArrayRef(Hottest).take_front(3)) {
    const CallGraph::Function &F = Digest.Graph.Functions[Index];
    OS << formatv("  {0,7:P1}  {1}\n", F.Self / Digest.Graph.totalCost(),
                  briefName(F.Name));
  }
  OS << "  profile: " << Summary.Profile;
  return Text;
}
