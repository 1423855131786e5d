//===- Candidates.cpp - Building what a search tries ----------------------===//

#include "Tune/Candidates.h"
#include "Analysis/BranchPrediction.h"
#include "Loop/Collect.h"
#include "Loop/Recordings.h"
#include "Loop/TuningFile.h"
#include "Loop/Verify.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

std::string pgo::searchDirectory(const Group &G) { return G.path("search"); }

Expected<std::string> pgo::profileFor(const Group &Candidate) {
  std::string Name = nameOf(Candidate.Chosen.Method).str();
  if (Candidate.Chosen.Method == Mode::CS) {
    // Only this mode counts in code that the choices have shaped.
    Tuning Shaping = Candidate.Chosen.Tuned;
    erase_if(Shaping.Choices,
             [](const Choice *C) { return C->Kind == Choice::CodeGen; });
    Name += utohexstr(xxh3_64bits(formatTuning(Mode::CS, Shaping)));
  }
  std::string Path = pathIn(searchDirectory(Candidate), Name + ".profile");
  if (sys::fs::exists(Path))
    return Path;
  StageBuild First(Candidate, Stage::Generate);
  Expected<Product> Trained = First.build();
  if (!Trained)
    return Trained.takeError();
  if (Error E = collectProfile(Candidate, First, *Trained, Path))
    return E;
  return Path;
}

static StageBuild candidateBuild(const Group &Candidate, unsigned Place) {
  return {Candidate, Stage::Use, "candidate-" + utostr(Place)};
}

Expected<Contestant> pgo::buildCandidate(const Group &Candidate,
                                         unsigned Place) {
  Expected<std::string> Profile = profileFor(Candidate);
  if (!Profile)
    return Profile.takeError();
  Expected<Product> Built = candidateBuild(Candidate, Place).build(*Profile);
  if (!Built)
    return Built.takeError();
  return contestantOf(*Built);
}

Error pgo::verifyCandidate(const Group &Candidate, unsigned Place) {
  if (!Candidate.Wanted.Verify)
    return Error::success();
  Expected<Product> Built = candidateBuild(Candidate, Place).built();
  if (!Built)
    return Built.takeError();
  Expected<Product> Training = StageBuild(Candidate, Stage::Generate).build();
  if (!Training)
    return Training.takeError();
  return verifyAgainstTraining(Candidate, *Built, *Training);
}

Expected<std::vector<std::string>> pgo::predictBranches(const Group &G) {
  Group Sampled = G;
  Sampled.Chosen.Method = Mode::AutoFDO;
  StageBuild Build(Sampled, Stage::Generate);
  Expected<Product> Trained = Build.build();
  if (!Trained)
    return Trained.takeError();
  Recordings Recorded(Build.path("recordings"));
  if (Error E = Recorded.record(*Trained).takeError())
    return E;
  return findUnpredictableBranches(Trained->linkedFiles(), Recorded.files());
}
