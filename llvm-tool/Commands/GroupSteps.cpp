//===- GroupSteps.cpp - The loop's steps, for any builder -----------------===//

#include "Commands/GroupSteps.h"
#include "Bolt/BoltStep.h"
#include "Loop/Builder.h"
#include "Loop/Loop.h"
#include "Loop/Verify.h"
#include "Support/Stamp.h"
#include "Tune/Search.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::pgo;

static Error updateProfile(Group &G, Forced Wanted) {
  // A search may have ended while we waited for the lock.
  if (Error E = G.choose())
    return E;
  bool Force = Wanted != Forced::Nothing;
  std::string Found;
  if (G.Wanted.tunes() && (Force || G.Wanted.CheckedInProfile.empty()) &&
      (Wanted == Forced::Search || isSearchDue(G)))
    if (Error E = search(G).moveInto(Found))
      return E;
  if (Error E = trainIfDue(G, Force || !Found.empty(), Found))
    return E;
  return publish(G);
}

Error pgo::updateGroup(Group &G, Forced Wanted) {
  if (Error E = withLock(G, [&] { return updateProfile(G, Wanted); }))
    return E;
  return G.Wanted.BoltProgram.empty() ? Error::success() : watchBoltInputs(G);
}

Error pgo::verifyIfDue(const Group &G) {
  if (!G.Wanted.Verify || !sys::fs::exists(G.transcriptFile()))
    return Error::success();
  // Where a profile has been kept, the transcript is of other sources. It then
  // serves only until a program has passed.
  bool IsCurrent = isTrainingBuildCurrent(G);
  Stamp Verified(G.path("verified.stamp"));
  if (Verified.addStatus(G.trainedProfile()).isCurrent() && !IsCurrent)
    return Error::success();
  Verified.invalidate();
  Expected<Product> Shipped = G.Builds->shipped();
  if (!Shipped)
    return Shipped.takeError();
  G.announce("verifying the finished program");
  if (Error E = useTrainingBuild(G, !IsCurrent, [&](const Product &Trained) {
        Error E = verifyAgainstTraining(G, *Shipped, Trained);
        return E || G.Wanted.BoltProgram.empty() ? std::move(E)
                                                 : acceptBoltInputs(G, Trained);
      }))
    return E;
  return Verified.save();
}
