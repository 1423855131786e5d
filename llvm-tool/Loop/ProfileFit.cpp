//===- ProfileFit.cpp - Whether a trained profile still fits the source ---===//
//
// The notes of the shipped objects say which functions each hot file has, with
// their checksums. A hot function that is in none of them has changed, is gone,
// or is in a file that has never been compiled, and counts as stale.
//
//===----------------------------------------------------------------------===//

#include "Loop/ProfileFit.h"
#include "Analysis/Staleness.h"
#include "Driver/EarlyCompile.h"
#include "Driver/FunctionShapes.h"
#include "Loop/Builder.h"
#include "Loop/Planning.h"
#include "Support/Stamp.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;
using namespace llvm::pgo;

/// The share of a profile's counts, in percent, that may be stale. Such code is
/// compiled as in the plain build, so about this share of the gain is lost.
static constexpr double ToleratedStaleness = 5;

static bool haveTrainedOptions(ArrayRef<Notes> Files, ArrayRef<Notes> Trained) {
  StringMap<StringSet<>> Known;
  for (const Notes &File : Trained)
    Known[File.Source].insert(File.Options);
  return all_of(Files, [&](const Notes &File) {
    auto It = Known.find(File.Source);
    return !File.isHot() || It == Known.end() ||
           It->second.contains(File.Options);
  });
}

static double percentStale(ProfileDigest &Profile, ArrayRef<Notes> Files,
                           ArrayRef<Notes> Trained) {
  Staleness Today, Then;
  if (Profile.Source == ProfileDigest::Kind::Counters) {
    for (const Notes &File : Files)
      for (const std::string &Line : File.Trace)
        Today.addTraceLine(Line, File.Unit);
    return Today.markStale(Profile);
  }
  for (const Notes &File : Files)
    addShapes(Today, File);
  for (const Notes &File : Trained)
    addShapes(Then, File);
  return Today.markChangedSince(Then, Profile);
}

Expected<bool> pgo::profileStillFits(const Group &G, ArrayRef<Notes> Trained) {
  Expected<Product> Shipped = G.Builds->shipped();
  if (!Shipped)
    return Shipped.takeError();
  Expected<Plan> P = Plan::read(G.Directory);
  if (!P)
    return P.takeError();
  std::vector<std::string> Hot, Cold;
  for (const std::string &Object : Shipped->Objects)
    if (std::optional<Notes> File = Notes::read(Object))
      (File->isHot() ? Hot : Cold).push_back(Object);
  if (Error E = compileEarly(*P, Hot))
    return E;
  Stamp Fits(G.path("fits.stamp"));
  Fits.addStatus(G.trainedProfile());
  for (const std::string &Object : Hot)
    Fits.addStatus(Notes::pathFor(Object));
  if (Fits.isCurrent())
    return true;

  std::vector<Notes> Files = Notes::readEach(Hot);
  if (!G.Builds->trainsAnotherProgram() && !haveTrainedOptions(Files, Trained))
    return false;
  Expected<ProfileDigest> Profile =
      digestProfile(asNamedIn(G.Directory, G.trainedProfile()));
  if (!Profile)
    return Profile.takeError();
  if (percentStale(*Profile, Files, Trained) <= ToleratedStaleness) {
    if (Error E = Fits.save())
      return E;
    return true;
  }
  // What is missing may have moved to a file that was cold.
  if (Error E = compileEarly(*P, Cold))
    return E;
  append_range(Files, Notes::readEach(Cold));
  return percentStale(*Profile, Files, Trained) <= ToleratedStaleness;
}
