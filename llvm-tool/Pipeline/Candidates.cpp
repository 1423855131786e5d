//===- Candidates.cpp - Building what a search tries ----------------------===//

#include "Pipeline/Candidates.h"
#include "Pipeline/Collect.h"
#include "Pipeline/TuningFile.h"
#include "Pipeline/Verify.h"
#include "Profile/BranchPrediction.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::pgo;

std::string pgo::searchDirectory(const Manifest &M) { return M.path("search"); }

Expected<std::string> pgo::profileFor(const Manifest &Candidate) {
  std::string Name = nameOf(Candidate.Method).str();
  if (Candidate.Method == Mode::CS) {
    // Only this mode counts in code that the choices have shaped.
    Tuning Shaping = Candidate.Tuned;
    erase_if(Shaping.Choices,
             [](const Choice *C) { return C->Kind == Choice::CodeGen; });
    Name += utohexstr(xxh3_64bits(formatTuning(Mode::CS, Shaping)));
  }
  std::string Path = pathIn(searchDirectory(Candidate), Name + ".profile");
  if (sys::fs::exists(Path))
    return Path;
  NestedBuild First(Candidate, Stage::Generate);
  Expected<Manifest> Trained = First.build();
  if (!Trained)
    return Trained.takeError();
  if (Error E = collectProfile(Candidate, First, *Trained, Path))
    return E;
  return Path;
}

static NestedBuild candidateBuild(const Manifest &Candidate, unsigned Place,
                                  StringRef Profile = "") {
  return {Candidate, Stage::Use, Profile, "candidate-" + utostr(Place)};
}

Expected<Contestant> pgo::buildCandidate(const Manifest &Candidate,
                                         unsigned Place) {
  Expected<std::string> Profile = profileFor(Candidate);
  if (!Profile)
    return Profile.takeError();
  Expected<Manifest> Built = candidateBuild(Candidate, Place, *Profile).build();
  if (!Built)
    return Built.takeError();
  return contestantOf(*Built);
}

Error pgo::verifyCandidate(const Manifest &Candidate, unsigned Place) {
  if (!Candidate.Verify)
    return Error::success();
  Expected<Manifest> Built =
      Manifest::read(candidateBuild(Candidate, Place).path("manifest"));
  if (!Built)
    return Built.takeError();
  Expected<Manifest> Training = NestedBuild(Candidate, Stage::Generate).build();
  if (!Training)
    return Training.takeError();
  return verifyAgainstTraining(Candidate, *Built, *Training);
}

Expected<std::vector<std::string>> pgo::predictBranches(const Manifest &M) {
  Manifest Sampled = M;
  Sampled.Method = Mode::AutoFDO;
  if (Error E = profileFor(Sampled).takeError())
    return E;
  NestedBuild Build(Sampled, Stage::Generate);
  Expected<Manifest> Trained = Manifest::read(Build.path("manifest"));
  if (!Trained)
    return Trained.takeError();
  return findUnpredictableBranches(Trained->linkedFiles(),
                                   recordingsIn(Build.samplesDirectory()));
}
